"""Run a command, and measure it together with its child processes."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.sites import Sites

ROOT = Path(__file__).parent.parent
ADCRAWL = [sys.executable, "-m", "adcrawl"]
UNTHROTTLED = [
    "-sDOWNLOAD_DELAY=0",
    "-sCONCURRENT_REQUESTS=32",
    "-sCONCURRENT_REQUESTS_PER_DOMAIN=4",
]


class Reading(NamedTuple):
    began: float
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: list[str | Path], folder: Path) -> Reading:
    env = os.environ | {"ADC_STORE": str(folder / "store"), "PYTHONPATH": str(ROOT)}
    cpu, began, peak = _children_cpu(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=subprocess.STDOUT)
        while True:
            with suppress(psutil.TimeoutExpired):
                status = process.wait(1)
                break
            with suppress(psutil.Error):
                family = process, *process.children(recursive=True)
                peak = max(peak, sum(it.memory_info().rss for it in family))
        if status:
            log.seek(0)
            raise SystemExit(f"{log.read()[-2000:]}\nfailed: {command}")
    return Reading(began, time.perf_counter() - began, _children_cpu() - cpu, peak / 1e6)


def write_seeds(sites: Sites, folder: Path) -> Path:
    sites.reset()
    (folder / "seeds.txt").write_text("\n".join(sites.seeds))
    return folder / "seeds.txt"


def crawl(sites: Sites, folder: Path, *options: str) -> Reading:
    seeds = f"seeds={write_seeds(sites, folder)}"
    words = ["crawl", "adc", "-a", seeds, "-O", "feed.jsonl", "-sADC_MAX_PAGES=0", *UNTHROTTLED]
    return measure([*ADCRAWL, *words, *options], folder)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
