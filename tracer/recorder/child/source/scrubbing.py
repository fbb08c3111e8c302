"""Taking this machine's folders out of the messages that the interpreter writes."""

from __future__ import annotations

import os
import sys

from tracer.recorder.child.own_frames import OWN_FOLDER


class Scrubber:
    """Removes the script's folder, its project's, Python's and ours from the paths in a message."""

    def __init__(self, script: str, project: str) -> None:
        standard = os.path.dirname(os.__file__)
        folders = {os.path.dirname(os.path.realpath(script)), os.path.dirname(script)}
        folders |= {project, OWN_FOLDER, standard, os.path.realpath(standard), sys.prefix}
        is_root = [folder for folder in folders if os.path.dirname(folder) == folder]
        spellings = {each for folder in folders.difference(is_root) for each in _spellings(folder)}
        self._prefixes = sorted(map(_comparable, spellings), key=len, reverse=True)

    def scrub(self, message: str) -> str:
        if "/" not in message and os.sep not in message:
            return message
        for prefix in self._prefixes:
            *gaps, _ = _comparable(message).split(prefix)
            kept, start = [], 0
            for gap in gaps:
                kept.append(message[start : start + len(gap)])
                start += len(gap) + len(prefix)
            message = "".join(kept) + message[start:]
        return message


def _spellings(folder: str) -> list[str]:
    """A message often has a path's `repr`, which doubles backslashes or turns them round."""
    plain = [folder + os.sep, folder + "/", folder.replace(os.sep, "/") + "/"]
    quoted = [repr(each)[1:-1] for each in plain]
    return [*plain, *quoted, *(repr(each)[1:-1] for each in quoted)]


def _comparable(text: str) -> str:
    """Of the same length. Windows does not tell `C:` from `c:`."""
    if sys.platform == "win32" and len(lowered := text.lower()) == len(text):
        return lowered
    return text
