"""Crawl a batch of sites in a process of its own, since a reactor cannot be started twice."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

import adcrawl
from adcrawl.configure import brief_from
from adcrawl.fleet.checkpoints import Checkpoints
from adcrawl.fleet.shelf import Shelf
from adcrawl.seeds import Seed, SeedList
from adcrawl.sites.ownership import delivery_note
from adcrawl.sites.passes import last_pass
from adcrawl.sites.plan import make_plan
from adcrawl.spiders.adc import AdcSpider
from adcrawl.store import STORE_ERRORS
from adcrawl.store.file import read_facts


class Batch(NamedTuple):
    store: str
    run: str
    seeds: list[Seed]
    vertical: str
    editions: dict[str, str]
    """Of the sites' files, by name."""
    corrections: list[str]
    settings: dict[str, Any]
    deadline: float | None


def crawl_batch(batch: Batch) -> str:
    """The task of a Dask worker. Returns why the process failed, if it did."""
    home = str(Path(adcrawl.__file__).parent.parent)
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [home, os.getenv("PYTHONPATH")]))
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "log").open("w+", errors="replace") as log,
    ):
        command = [sys.executable, "-m", __name__, folder]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=env)
        assert process.stdin is not None
        with suppress(BrokenPipeError), process.stdin:  # while it is open, the process lives
            pickle.dump(batch, process.stdin)
            process.stdin.flush()
            process.wait()
        log.seek(0)
        last_words = "".join(log.read().strip().splitlines()[-1:])[:300]
        return f"exit code {process.returncode}. {last_words}".strip() if process.wait() else ""


def _crawl(batch: Batch, folder: Path) -> None:
    shelf, settings = Shelf(batch.store), Settings()
    settings.setmodule("adcrawl.settings")
    settings.update(batch.settings, "cmdline")
    if batch.deadline:
        settings.set("CLOSESPIDER_TIMEOUT", max(batch.deadline - time.time(), 0.01), "cmdline")
    files = {folder / name: Checkpoints(shelf, name, it) for name, it in batch.editions.items()}
    for path, checkpoints in files.items():
        checkpoints.claim()
        checkpoints.fetch(path)
    for name in batch.corrections:
        shelf.get(name, folder / name)
    for name in filter(shelf.edition, {delivery_note(last_pass(path).run) for path in files}):
        shelf.get(name, folder / name)

    def save() -> None:
        for path, checkpoints in files.items():
            if _is_sound(path):
                checkpoints.save(path)

    def keep_saving() -> None:
        try:
            while not ended.wait(max(settings.getfloat("ADC_CHECKPOINT_SECONDS"), 0.1)):
                save()
        except Exception:  # cut off or superseded: others will take the sites, so leave them alone
            traceback.print_exc()
            os._exit(1)

    ended, saver = threading.Event(), threading.Thread(target=keep_saving, daemon=True)
    saver.start()
    plan = make_plan(SeedList(batch.seeds, []), brief_from(settings, batch.vertical), folder)
    process = AsyncCrawlerProcess(settings)
    process.crawl(AdcSpider, plan=plan, run_name=batch.run)
    process.start(install_signal_handlers=False)
    if process.bootstrap_failed:
        raise SystemExit(1)
    ended.set()
    saver.join()
    save()


def _is_sound(path: Path) -> bool:
    """One that is damaged, or of a newer release, is left as it is."""
    try:
        read_facts(path, "origin")
    except STORE_ERRORS:
        return False
    return True


def _die_with_the_worker(folder: Path) -> None:
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    given, scratch = pickle.load(sys.stdin.buffer), Path(sys.argv[1])
    threading.Thread(target=_die_with_the_worker, args=(scratch,), daemon=True).start()
    _crawl(given, scratch)
