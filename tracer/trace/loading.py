"""Reading a trace. Nothing in it is ever run."""

import json
from typing import Any

import msgspec

from tracer.errors import TracerError
from tracer.trace.format import Document, ReadableDocument, Recording
from tracer.trace.history import History
from tracer.trace.indexing import index
from tracer.trace.records import FORMAT, VERSION

MAX_TRACE_BYTES = 1_000_000_000


class _Heading(msgspec.Struct):
    """Just enough of a file to say why it is no trace that we can read."""

    format: Any = None
    version: Any = None


def decode(data: bytes, name: str) -> Document:
    if not data.strip():
        raise TracerError(f"{name}: the file is empty, so it is no trace")
    try:
        text = data.decode(json.detect_encoding(data))
        try:
            return msgspec.json.decode(text, type=Document)
        except msgspec.ValidationError as error:
            raise TracerError(f"{name}: {_why_invalid(text, error)}") from None
    except RecursionError:
        raise TracerError(f"{name}: not a trace: it is nested too deeply") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        cause = "it is cut short" if "truncated" in str(error) else f"it is not JSON ({error})"
        raise TracerError(f"{name}: not a trace: {cause}") from None


def _why_invalid(text: str, error: msgspec.ValidationError) -> str:
    try:
        heading = msgspec.json.decode(text, type=_Heading)
    except msgspec.ValidationError:
        heading = _Heading()
    if heading.format != FORMAT:
        return f'not a trace: it is JSON of another kind, with no "format": "{FORMAT}"'
    if type(heading.version) is int and heading.version > VERSION:
        return f"a version {heading.version} trace, from a newer tracer; this one reads {VERSION}"
    return f"a damaged trace: {error}"


def open_recording(recording: Recording, name: str) -> History:
    try:
        return index(recording)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = error if type(error) is ValueError else "its log does not fit its tables or objects"
        raise TracerError(f"{name}: a damaged trace: {cause}") from None


def schema() -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(ReadableDocument)}
