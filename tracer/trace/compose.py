"""Joining the parts of a trace file. The log is passed through as it is, unparsed."""

import json

from tracer.trace.records import FORMAT, VERSION


def compose(**members: object) -> bytes:
    """A trace with these members. One that is `bytes` is JSON already; None is left out."""
    return join({"format": FORMAT, "version": VERSION, **members}) + b"\n"


def join(members: dict[str, object]) -> bytes:
    lines = (
        b'"%s":%s' % (name.encode(), value if isinstance(value, bytes) else _encode(value))
        for name, value in members.items()
        if value is not None
    )
    return b"{%s}" % b",\n".join(lines)


def join_rows(rows: list[bytes]) -> bytes:
    """A list with a row a line, so that stored traces compare well."""
    return b"[\n%s]" % b",\n".join(rows)


def _encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
