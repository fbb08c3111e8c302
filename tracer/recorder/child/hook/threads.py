"""Several threads, one recording: events take turns, and each thread has its own calls."""

from __future__ import annotations

import sys
from _thread import RLock, _count, _local, get_ident
from itertools import count

from tracer.recorder.child.objects.values import valid_text
from tracer.trace.records import THREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.journal import Encoded, Record
    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.source.calls import RunningCall
    from tracer.recorder.child.source.points import Hook


class ThreadState:
    """One thread's part of the recording."""

    def __init__(self) -> None:
        self.number: int | None = None
        self.call: RunningCall | None = None
        self.output: list[Encoded] = []
        """Held back for its next step: writing lets other threads take steps meanwhile."""


class Threads:
    """Lets one thread at a time into the hook, and swaps in that thread's running call."""

    def __init__(
        self, state: HookState, conditions: Conditions, write: Callable[[Record], None]
    ) -> None:
        self.lock = RLock()
        self._state, self._conditions, self._write = state, conditions, write
        self._local = _local()
        self._current = self._announced = self._local.thread = ThreadState()
        self._current.number = 0
        self._busy = {self._current: None}
        self._numbers = count(1)

    def follow(self, set_thread_trace: Callable[[Hook], None], hook: Hook) -> None:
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

    def _this_thread(self) -> ThreadState:
        thread: ThreadState = vars(self._local).get("thread") or ThreadState()
        self._local.thread = thread
        return thread

    def enter(self) -> None:
        self.lock.acquire()
        self._current = self._this_thread()
        self._state.call = self._current.call

    def leave(self) -> None:
        thread = self._current
        thread.call = self._state.call
        if thread.call:
            self._busy[thread] = None
        else:
            self._busy.pop(thread, None)
        self.lock.release()

    def announce(self) -> None:
        """Say which thread the next records are of, if that has changed."""
        thread = self._current
        if thread is not self._announced:
            if thread.number is None:
                thread.number = next(self._numbers)
            self._announced = thread
            self._write((THREAD, thread.number, _thread_name()))
        if thread.output:
            self._write(thread.output)
            thread.output = []

    def write_output(self, record: Record) -> None:
        thread = self._this_thread()
        if thread.call and thread.call.frame:
            thread.output += record
        else:
            self._write(record)

    def release_output(self) -> None:
        for thread in list(self._busy):
            self._write(thread.output)
            thread.output = []

    def running_calls(self) -> Iterator[RunningCall]:
        others = (thread.call for thread in self._busy if thread is not self._current)
        for call in (self._state.call, *others):
            while call:
                yield call
                call = call.caller


def _thread_name() -> str:
    thread = getattr(sys.modules.get("threading"), "_active", {}).get(get_ident())
    name = object.__getattribute__(thread, "__dict__").get("_name") if thread is not None else None
    return valid_text(name) if type(name) is str else "thread"
