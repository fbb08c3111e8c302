"""Noticing that a script uses a file which we are about to replace.

Linux tells us of every open, by any means and at no cost to the script. Elsewhere the child
installs an audit hook, which slows the recorder, and so only if there is a file to lose.
"""

import os
import stat
import sys
from collections.abc import Collection, Iterable
from contextlib import ExitStack, suppress
from importlib.util import cache_from_source
from pathlib import Path
from threading import Thread

from tracer.errors import TracerError

_IN_ACCESS, _IN_OPEN = 0x01, 0x20  # From <sys/inotify.h>.


class OutputWatch:
    """Watches one output from now until `cleanup` ends."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self._path = path
        self._before = _fingerprint(path)
        # An import opens a module's cached bytecode in place of its source.
        forms = [path, Path(cache_from_source(path))] if path.suffix == ".py" else [path]
        existing = [each.absolute() for each in forms if self._before and each.is_file()]
        self._events = _ask_kernel(existing, cleanup) if existing else None
        self.left_to_child = existing if self._events is None else []
        """The files that only the child can watch."""

    def check_input(self, descriptor: int) -> None:
        with suppress(OSError):
            if self._before and os.path.samestat(os.fstat(descriptor), self._path.stat()):
                raise self._refusal("this is one of the inputs")

    def check(self, opened_by_child: Collection[str]) -> None:
        if _fingerprint(self._path) != self._before:
            raise self._refusal("the script writes to this file")
        if self._has_events() or any(str(each) in opened_by_child for each in self.left_to_child):
            raise self._refusal("this is one of the inputs: it was opened while the script ran")

    def _has_events(self) -> bool:
        with suppress(BlockingIOError):
            return self._events is not None and bool(os.read(self._events, 4096))
        return False

    def _refusal(self, cause: str) -> TracerError:
        return TracerError(f"{self._path}: {cause}; choose another name")


def _fingerprint(path: Path) -> tuple[int, ...] | None:
    """None unless it is an ordinary file: nothing is lost by writing to a device or a pipe."""
    try:
        status = path.stat()
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _ask_kernel(paths: Iterable[Path], cleanup: ExitStack) -> int | None:
    """A descriptor that can be read once any of the files has been opened, under any name."""
    if sys.platform != "linux":
        return None
    import ctypes

    libc = ctypes.CDLL(None)
    events: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if events < 0:  # Each user may have only so many.
        return None
    # Closing it blocks for some milliseconds, which nobody need wait for.
    cleanup.callback(Thread(target=os.close, args=(events,), daemon=True).start)
    watches = [libc.inotify_add_watch(events, bytes(path), _IN_OPEN | _IN_ACCESS) for path in paths]
    return events if min(watches) >= 0 else None
