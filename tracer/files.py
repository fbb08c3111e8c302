"""Writing a file so that nothing is lost."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tracer.errors import TracerError


def check_writable(path: Path) -> None:
    """Refuse early, before any work is done."""
    if path.is_dir():
        raise TracerError(f"{path}: this is a folder; give the name of a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise TracerError(f"{path}: the file is read-only")


def write_file(path: Path, content: bytes | str) -> None:
    """Replace a file in one step: a failure leaves the old one whole."""
    write_files({path: content})


def write_files(contents: Mapping[Path, bytes | str]) -> None:
    """Replace files that belong together. None is replaced until all have been written."""
    for path in contents:
        check_writable(path)
    temporaries: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            with _writing(path):
                if path.exists() and not path.is_file():  # Such as /dev/stdout.
                    path.write_bytes(data)
                    continue
                folder = Path(os.path.realpath(path)).parent
                folder.mkdir(parents=True, exist_ok=True)
                temporaries[path] = folder / f".tracer-{os.urandom(6).hex()}.tmp"
                temporaries[path].write_bytes(data)
                if path.exists():
                    temporaries[path].chmod(path.stat().st_mode)
        for path, temporary in temporaries.items():
            with _writing(path):
                temporary.replace(os.path.realpath(path))
    finally:
        for temporary in temporaries.values():
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TracerError(f"{path}: cannot write it: {error.strerror}") from None


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise TracerError(f"{path}: larger than the limit of {max_bytes // 10**6:,} MB")
        return path.read_bytes()
    except OSError as error:
        raise TracerError(f"{path}: {error.strerror}") from None
