"""Running many scripts at once. Each has a process of its own, so threads are enough here."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from tracer import interrupts

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def for_each(
    work: Callable[[Item], Outcome], items: Sequence[Item], advance: Callable[[], None]
) -> list[Outcome]:
    """The outcomes in order. `advance` is called as each one is done.

    After Ctrl-C no more work starts, and KeyboardInterrupt is raised once the scripts have ended.
    """

    def work_and_report(item: Item) -> Outcome:
        interrupts.raise_if_received()
        outcome = work(item)
        advance()
        return outcome

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with interrupts.noted(), ThreadPoolExecutor((cores or 1) + 1) as pool:
        futures = [pool.submit(work_and_report, item) for item in items]
        try:
            while wait(futures, interrupts.POLL_SECONDS).not_done:
                pass
        finally:
            pool.shutdown(cancel_futures=True)
        interrupts.raise_if_received()
        return [future.result() for future in futures]
