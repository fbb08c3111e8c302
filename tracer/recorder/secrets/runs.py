"""Masking a run, if a quick look at its bytes says that there may be anything to mask."""

import json
import re
from collections.abc import Collection

from tracer.recorder.secrets.finding import Finder
from tracer.recorder.spool import FinishedRun

# An `output` or a `text` record, in a log that has not been parsed.
_PIECE = rb'-1[23],[\d,]+"((?:[^"\\]|\\.)*+)"(?:,"((?:[^"\\]|\\.)*+)")?'


def masked(run: FinishedRun, secrets: Collection[str]) -> FinishedRun:
    """The very same run, if it holds none of the secrets."""
    finder = Finder(secrets)
    message = run.end.get("message", "")
    if not (finder.spans(message) or _may_hold(run.recording, finder)):
        return run
    from tracer.recorder.secrets.recording import mask_message, mask_recording

    end = {**run.end, "message": mask_message(message, finder)} if message else run.end
    return run._replace(recording=mask_recording(run.recording, finder), end=end)


def _may_hold(recording: bytes, finder: Finder) -> bool:
    whole = [",".join(map(str, head.encode())).encode() for head in finder.heads]  # In a bytearray.
    whole += [spelling for head in finder.heads for spelling in _as_json(head)]
    whole += [spell(number).encode() for number in finder.numbers for spell in (str, hex)]
    if any(each in recording for each in whole):
        return True
    if not any(word in recording for word in (b"environ", b"getenv", b"expandvars", b"getpass")):
        return False
    # A script that handles a secret may print it, or build it up, a piece at a time.
    pieces = b"".join(map(b"".join, re.findall(_PIECE, recording)))
    halves = [
        spelling
        for head in finder.heads
        for half in (head[: len(head) // 2], head[len(head) // 2 :])
        for spelling in _as_json(half)
    ]
    has_letters = b'"bytearray"' in recording or b'"list","detail"' in recording
    return has_letters or any(each in pieces or each in recording for each in halves)


def _as_json(text: str) -> set[bytes]:
    """The log is ASCII, and the sources are not."""
    return {json.dumps(text, ensure_ascii=only)[1:-1].encode() for only in (True, False)}
