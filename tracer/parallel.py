"""Running many scripts at once. Each has a process of its own, so threads are enough here."""

import os
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def for_each(
    work: Callable[[Item], Outcome], items: Sequence[Item], advance: Callable[[], None]
) -> list[Outcome]:
    """The outcomes in order. `advance` is called as each one is done."""

    def work_and_report(item: Item) -> Outcome:
        outcome = work(item)
        advance()
        return outcome

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPool(min((cores or 1) + 1, len(items)) or 1) as pool:
        return pool.map(work_and_report, items, chunksize=1)
