"""Seals: how tracer knows a file that it wrote, and that nobody has changed since.

A file that the user did not name is replaced or removed only if its seal is intact. The seal is a
digest of the rest of the file: a last line in HTML and Markdown, and a last member in JSON. It is
in the file, so it goes wherever the file is moved or checked out.
"""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tracer.errors import TracerError
from tracer.files import check_writable, read_file

_MAX_BYTES = 1_000_000_000
_MAX_SEAL_BYTES = 300
_SEAL = re.compile(
    rb'(?:<!-- |,\n"seal":")tracer (?P<label>[\w ]+) (?P<digest>[0-9a-f]{64})(?: -->|"})\n\Z'
)


class Sealed(NamedTuple):
    """A file's contents, taken apart from its seal."""

    content: bytes
    label: str
    """Words that say what the file was written as, such as `key`."""


def with_line_feeds(data: bytes) -> bytes:
    """Less what a checkout on Windows may add."""
    return re.sub(rb"\r+\n", b"\n", data.removeprefix(BOM_UTF8))


def seal(content: bytes, label: str, is_json: bool = False) -> bytes:
    content = with_line_feeds(content).removesuffix(b"\n") + b"\n"
    # The pages of tracer 0.1.0 have the label `site`, which their digest does not cover.
    digest = sha256(content if label == "site" else content + label.encode()).hexdigest()
    words = f"tracer {label} {digest}".encode()
    if is_json:
        return content.removesuffix(b"}\n") + b',\n"seal":"%s"}\n' % words
    return content + b"<!-- %s -->\n" % words


def split(data: bytes) -> Sealed:
    """The content and the label, intact or not. With no seal, the label is empty."""
    data = with_line_feeds(data)
    found = _SEAL.search(data, max(len(data) - _MAX_SEAL_BYTES, 0))
    if found is None:
        return Sealed(data, "")
    closer = b"}\n" if found[0].startswith(b",") else b""
    return Sealed(data[: found.start()] + closer, found["label"].decode())


def read_plain_file(path: Path) -> bytes | None:
    """None for a link, a folder or whatever else tracer never makes."""
    if path.is_symlink() or not path.is_file():
        return None
    return with_line_feeds(read_file(path, _MAX_BYTES))


def read_intact(path: Path) -> Sealed | None:
    data = read_plain_file(path) or b""
    sealed = split(data)
    is_intact = sealed.label and data == seal(*sealed, is_json=data.endswith(b"}\n"))
    return sealed if is_intact else None


def is_ours(path: Path, kind: str, is_known: Callable[[bytes], bool] | None = None) -> bool:
    """Whether tracer wrote this file as it is. `kind` is the first word of its label.

    Tracer 0.1.0 sealed only pages. `is_known` says whether it wrote an unsealed content.
    """
    if sealed := read_intact(path):
        return sealed.label.split()[0] == kind
    data = read_plain_file(path)
    return data is not None and is_known is not None and is_known(data)


def check_replaceable(
    path: Path, kind: str, advice: str, is_known: Callable[[bytes], bool] | None = None
) -> None:
    """Refuse to write a file that the user did not name, if anything could be lost."""
    if os.path.lexists(path) and not is_ours(path, kind, is_known):
        raise TracerError(
            f"{path}: tracer cannot be sure that it wrote this file as it is,"
            f" so will not replace it; {advice}"
        )
    check_writable(path)
