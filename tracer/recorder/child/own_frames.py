"""Knowing the recorder's own frames, and keeping them out of the script's tracebacks."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType


OWN_FOLDER = os.path.dirname(__file__)


def is_ours(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(OWN_FOLDER)


def trim_traceback(traceback: TracebackType | None, last_frames: int = 0) -> None:
    """Cut a traceback where the recorder's frames begin, or some frames before."""
    entries = []
    while traceback and not is_ours(traceback.tb_frame):
        entries.append(traceback)
        traceback = traceback.tb_next
    if traceback and len(entries) > last_frames:
        entries[-1 - last_frames].tb_next = None


def hide_own_frames(error: BaseException) -> None:
    """Before a bare `raise`, which adds no entry to the traceback."""
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename.startswith(OWN_FOLDER):
        entry = entry.tb_next
    error.__traceback__ = entry
