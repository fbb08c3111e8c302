"""Whether the process that started us is still there."""

from __future__ import annotations

import os
import sys

if sys.platform == "win32":
    from _winapi import SYNCHRONIZE, WAIT_OBJECT_0, OpenProcess, WaitForSingleObject

    class Parent:
        """Here `getppid` never changes, and in a virtual environment it names a launcher."""

        def __init__(self, process_id: int) -> None:
            try:
                self._handle: int | None = OpenProcess(SYNCHRONIZE, False, process_id)
            except OSError:
                self._handle = None

        def has_gone(self) -> bool:
            return self._handle is None or WaitForSingleObject(self._handle, 0) == WAIT_OBJECT_0

else:

    class Parent:
        def __init__(self, process_id: int) -> None:
            self._first = os.getppid()

        def has_gone(self) -> bool:
            return os.getppid() != self._first
