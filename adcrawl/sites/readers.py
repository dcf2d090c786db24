"""Read pages in this process while that is light work, and in worker processes once it is not."""

import asyncio
import gc
import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor
from functools import cache

from joblib.externals.loky import ProcessPoolExecutor

from adcrawl.classify.general import Judge
from adcrawl.sites.summary import Summary, summarise

BUSY_SECONDS, BUSY_SHARE = 0.5, 0.25
"""Workers pay for their start once reading has taken so long, and such a share of the time."""
_judge = cache(Judge.for_vertical)


class Readers:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool: ProcessPoolExecutor | None = None
        self._since, self._busy = time.monotonic(), 0.0
        _collect_seldom()

    async def summarise(self, url: str, html: bytes, judge: Judge) -> Summary:
        if self._pool:
            try:
                task = self._pool.submit(_summarise, url, html, judge.source, judge.edition)
                if summary := await asyncio.wrap_future(task):
                    return summary  # type: ignore[no-any-return]
            except BrokenExecutor:
                self.close()
        began = time.monotonic()
        summary = summarise(url, html, judge)
        self._note_work(began, time.monotonic())
        return summary

    def close(self) -> None:
        pool, self._pool, self._workers = self._pool, None, 0
        if pool:
            pool.shutdown(kill_workers=True)

    def _note_work(self, began: float, ended: float) -> None:
        self._busy += ended - began
        if self._busy < BUSY_SECONDS or self._pool:
            return
        if self._workers and self._busy > BUSY_SHARE * (ended - self._since):
            self._pool = ProcessPoolExecutor(self._workers, initializer=_start, initargs=(os.getpid(),))
        self._since, self._busy = ended, 0.0


def _summarise(url: str, html: bytes, vertical: str, edition: str) -> Summary | None:
    """None if the vertical's file was edited after the crawl read it."""
    judge = _judge(vertical)
    return summarise(url, html, judge) if judge.edition == edition else None


def _start(parent: int) -> None:
    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; the parent ends in order
    threading.Thread(target=die_with_parent, daemon=True).start()
    _collect_seldom()


def _collect_seldom() -> None:
    """A page is thousands of short-lived objects, which would set the collector off each time."""
    gc.set_threshold(50_000, 20, 20)
