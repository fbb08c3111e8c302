"""Ctrl-C and the other signals that ask us to stop.

Python raises KeyboardInterrupt in the main thread only, at any line. While scripts run, a signal
is noted instead, so that every thread can end its script in good order.
"""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.2
"""On Windows no signal ends a wait, so the main thread never waits for longer than this."""


def _signals(*names: str) -> tuple[int, ...]:
    return tuple(getattr(signal, name) for name in names if hasattr(signal, name))


HANG_UP = _signals("SIGHUP")
_ALL = _signals("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_received: list[int] = []


def treat_all_as_ctrl_c() -> None:
    """A signal that is being ignored, as under `nohup`, stays so."""
    for number in _ALL:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def noted(numbers: Iterable[int] = _ALL) -> Iterator[None]:
    """Within this, the signals that would raise KeyboardInterrupt go to `received`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    taken = [each for each in numbers if signal.getsignal(each) is signal.default_int_handler]
    outermost = not any(signal.getsignal(each) is _note for each in _ALL)
    try:
        for number in taken:
            signal.signal(number, _note)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.default_int_handler)
        if outermost:
            _received.clear()


def received() -> tuple[int, ...]:
    return tuple(_received)


def raise_if_received() -> None:
    if _received:
        raise KeyboardInterrupt


def _note(number: int, _: object) -> None:
    _received.append(number)
