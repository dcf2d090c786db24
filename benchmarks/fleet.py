"""A fleet of one and of two single-core workers beside one process, on 200 generated sites."""

import json
import threading
import time

import psutil

from benchmarks.meter import ADCRAWL, UNTHROTTLED, crawl, heading, measure, row, write_seeds
from benchmarks.sites import serving
from benchmarks.speed import scratch

SITES, LISTINGS = 200, 30


def essence(folder):
    lines = map(json.loads, (folder / "feed.jsonl").read_bytes().splitlines())
    return {it["url"]: (it["id"], it["label"], it["record"], it["change"]) for it in lines}


def kill_a_worker(sites, pages):
    while len(sites.pages) < pages:
        time.sleep(0.1)
    ours = psutil.Process().children(recursive=True)
    next(it for it in ours if "adcrawl.fleet.batch" in it.cmdline()).parent().kill()


def main():
    heading(
        "Run", "Pages a second", "Against one worker", "CPU ms a page", "Same feed as one process"
    )
    with serving(SITES, LISTINGS) as sites:
        with scratch() as folder:
            crawl(sites, folder)
            single, pages = essence(folder), len(sites.pages)
            stored = sum(it.stat().st_size for it in folder.rglob("*.sqlite"))
        first = None
        for name, workers in (("One worker", 1), ("Two workers", 2), ("Two, and one is killed", 2)):
            with scratch() as folder:
                words = [f"-aseeds={write_seeds(sites, folder)}", "-O", "feed.jsonl", *UNTHROTTLED]
                if "killed" in name:
                    threading.Thread(
                        target=kill_a_worker, args=(sites, pages // 3), daemon=True
                    ).start()
                it = measure([*ADCRAWL, "fleet", *words, f"--workers={workers}"], folder)
                first = first or it.seconds
                rates = (
                    f"{pages / it.seconds:.0f}",
                    f"{first / it.seconds:.2f}",
                    f"{it.cpu_seconds * 1000 / pages:.1f}",
                )
                row(name, *rates, "Yes" if essence(folder) == single else "No")
    print(f"\nThe store has {stored / SITES / 1000:,.0f} KB a site.")


if __name__ == "__main__":
    main()
