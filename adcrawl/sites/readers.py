"""Read pages in this process while that is light work, and in worker processes once it is not."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

from adcrawl.classify.judge import Brief, Judge, judge_of
from adcrawl.sites.summary import Summary, summarise

BUSY_SECONDS, BUSY_SHARE = 0.25, 0.25
"""Workers pay for their start once reading has taken so long, and such a share of the time."""
BATCH = 8
BACKLOG = 32
"""With more pages waiting for the workers, this process reads too."""
ALONE = 500
_A = TypeVar("_A")
_B = TypeVar("_B")


class _Task(NamedTuple):
    url: str
    html: bytes
    brief: Brief
    edition: str


class Readers:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool: Executor | None = None
        self._waiting: list[tuple[_Task, asyncio.Future[Summary | None]]] = []
        self._running: set[asyncio.Task[None]] = set()
        self._since, self._busy = time.monotonic(), 0.0
        gc.freeze()

    @property
    def has_workers(self) -> bool:
        return self._pool is not None

    async def summarise(
        self, url: str, html: bytes, judge: Judge, *, is_urgent: bool = False
    ) -> Summary:
        """An urgent page brings more work, so it is read at once if the workers are short of it."""
        if self._pool and len(self._waiting) < BACKLOG and (self._waiting or not is_urgent):
            result = asyncio.Future[Summary | None]()
            self._waiting.append((_Task(url, html, judge.brief, judge.edition), result))
            self._send()
            if summary := await result:
                return summary
        began = time.monotonic()
        summary = summarise(url, html, judge)
        self._note_work(began, time.monotonic())
        return summary

    def start(self) -> None:
        if self._pool or not self._workers:
            return
        from joblib.externals.loky import ProcessPoolExecutor, set_loky_pickler

        sys.setswitchinterval(0.0005)  # lets the pool's threads feed the workers without delay
        set_loky_pickler("pickle")  # all that is sent is plain, and cloudpickle is slower
        self._pool = ProcessPoolExecutor(
            self._workers, initializer=_start, initargs=(os.getpid(), gc.get_threshold())
        )
        self._pool.submit(os.getpid)  # the first task starts them

    def close(self) -> None:
        pool, self._pool, self._workers = self._pool, None, 0
        if pool:
            pool.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def _send(self) -> None:
        """Pages go in batches, which fill while the workers are busy."""
        while self._waiting and len(self._running) <= 2 * self._workers:
            batch, self._waiting = self._waiting[:BATCH], self._waiting[BATCH:]
            self._running.add(task := asyncio.create_task(self._run(batch)))
            task.add_done_callback(self._ran)

    async def _run(self, batch: list[tuple[_Task, asyncio.Future[Summary | None]]]) -> None:
        """What a worker does not read is left to this process, which reports any error."""
        tasks, results = zip(*batch, strict=True)
        summaries: list[Summary | None] = [None] * len(tasks)
        try:
            if self._pool:
                summaries = await asyncio.wrap_future(self._pool.submit(_summarise, tasks))
        except BrokenExecutor:
            self.close()
        finally:
            for result, summary in zip(results, summaries, strict=True):
                if not result.done():
                    result.set_result(summary)

    def _ran(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._send()

    def _note_work(self, began: float, ended: float) -> None:
        self._busy += ended - began
        if self._busy < BUSY_SECONDS:
            return
        if self._busy > BUSY_SHARE * (ended - self._since):
            self.start()
        self._since, self._busy = ended, 0.0


def on_cores(work: Callable[[_A], _B], pages: Iterable[_A], workers: int) -> Iterator[_B]:
    """For saved pages, in order. Workers start only if there are enough to pay for that."""
    pages = iter(pages)
    yield from map(work, islice(pages, ALONE if workers else None))
    while share := list(islice(pages, ALONE)):
        from joblib import Parallel, delayed

        yield from Parallel(workers)(map(delayed(work), share))


def _summarise(tasks: tuple[_Task, ...]) -> list[Summary | None]:
    summaries: list[Summary | None] = [None] * len(tasks)
    for place, (url, html, brief, edition) in enumerate(tasks):
        with suppress(Exception):
            judge = judge_of(brief)
            if judge.edition == edition:  # else its file was edited after the crawl read it
                summaries[place] = summarise(url, html, judge)
    # The pool collects in full every second, which would walk all that the caches hold.
    gc.collect(0)
    gc.freeze()
    return summaries


def _start(parent: int, thresholds: tuple[int, int, int]) -> None:
    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; the parent ends in order
    threading.Thread(target=die_with_parent, daemon=True).start()
    gc.set_threshold(*thresholds)
