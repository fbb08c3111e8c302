"""Several threads, one recording: events take turns, and each thread has its own calls."""

from __future__ import annotations

import sys
from _thread import RLock, _count, _local, get_ident
from itertools import count

from tracer.recorder.child.sources import valid_text
from tracer.trace.records import THREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from tracer.recorder.child.calls import Call
    from tracer.recorder.child.conditions import Conditions
    from tracer.recorder.child.state import State


class Strand:
    """One thread's part of the recording."""

    def __init__(self) -> None:
        self.number: int | None = None
        self.call: Call | None = None
        self.output: list[Any] = []
        """Held back for its next step: writing lets other threads take steps meanwhile."""


class Threads:
    def __init__(self, state: State, conditions: Conditions, write: Callable[[Any], None]) -> None:
        self.lock = RLock()
        self._state, self._conditions, self._write = state, conditions, write
        self._local = _local()
        self._current = self._announced = self._local.strand = Strand()
        self._current.number = 0
        self._busy = {self._current: None}
        self._numbers = count(1)

    def follow(self, set_thread_trace: Callable[[Any], None], hook: Any) -> None:
        """Called in the thread that is about to start another."""
        set_thread_trace(hook)
        self._current.call = self._state.call
        self._conditions.set("threaded")

    def notice_if_alone(self) -> None:
        """After a step. The watchdog is the one other thread that may remain."""
        if (
            self._current.number == 0
            and _count() <= 1
            and len(sys.modules["threading"]._active) == 1
        ):
            self._conditions.set("threaded", False)

    def _strand(self) -> Strand:
        strand: Strand = vars(self._local).get("strand") or Strand()
        self._local.strand = strand
        return strand

    def enter(self) -> None:
        self.lock.acquire()
        self._current = self._strand()
        self._state.call = self._current.call

    def leave(self) -> None:
        strand = self._current
        strand.call = self._state.call
        if strand.call:
            self._busy[strand] = None
        else:
            self._busy.pop(strand, None)
        self.lock.release()

    def announce(self) -> None:
        """Say which thread the next records are of, if that has changed."""
        strand = self._current
        if strand is not self._announced:
            if strand.number is None:
                strand.number = next(self._numbers)
            self._announced = strand
            self._write((THREAD, strand.number, _thread_name()))
        if strand.output:
            self._write(strand.output)
            strand.output = []

    def write_output(self, record: tuple[Any, ...]) -> None:
        strand = self._strand()
        if strand.call and strand.call.frame:
            strand.output += record
        else:
            self._write(record)

    def release_output(self) -> None:
        for strand in list(self._busy):
            self._write(strand.output)
            strand.output = []

    def running_calls(self) -> Iterator[Call]:
        others = (strand.call for strand in self._busy if strand is not self._current)
        for call in (self._state.call, *others):
            while call:
                yield call
                call = call.caller


def _thread_name() -> str:
    thread = getattr(sys.modules.get("threading"), "_active", {}).get(get_ident())
    name = object.__getattribute__(thread, "__dict__").get("_name") if thread is not None else None
    return valid_text(name) if type(name) is str else "thread"
