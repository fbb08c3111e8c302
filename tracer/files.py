"""Writing a file so that nothing is lost."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tracer.errors import TracerError


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse early, before any work is done."""
    if path.is_dir():
        raise TracerError(f"{path}: this is a folder; give the name of a file")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise TracerError(f"{path}: this is one of the inputs; choose another name")
    if path.exists() and not os.access(path, os.W_OK):
        raise TracerError(f"{path}: the file is read-only")


def write_file(path: Path, content: bytes | str) -> None:
    """Replace a file in one step: a failure leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    check_writable(path)
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which cannot be replaced.
            path.write_bytes(data)
            return
        destination = path.resolve()
        destination.parent.mkdir(parents=True, exist_ok=True)
        temporary = destination.with_name(f".tracer-{os.urandom(6).hex()}.tmp")
        try:
            temporary.write_bytes(data)
            if destination.exists():
                temporary.chmod(destination.stat().st_mode)
            temporary.replace(destination)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        raise TracerError(f"{path}: cannot write it: {error.strerror}") from None


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise TracerError(f"{path}: larger than the limit of {max_bytes // 10**6:,} MB")
        return path.read_bytes()
    except OSError as error:
        raise TracerError(f"{path}: {error.strerror}") from None
