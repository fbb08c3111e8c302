"""What a TARGET names: a bundled lesson, a lesson's folder, a script or a saved trace."""

from pathlib import Path
from typing import NamedTuple

from tracer.course import folders
from tracer.course.folders import LIBRARY, SCRIPT, TEXT, LessonFolder
from tracer.errors import TracerError

_SCRIPT_SUFFIXES = (".py", ".pyw")


class Target(NamedTuple):
    """What a command was asked to run or open."""

    path: Path
    """The script or the saved trace."""
    library: Path | None = None
    lesson: LessonFolder | None = None
    module: str = ""
    """If it is named by `-m`. An installed module has a `path` at which there is no file."""

    @property
    def is_saved(self) -> bool:
        return not self.module and self.path.suffix.lower() not in _SCRIPT_SUFFIXES

    @property
    def is_bare_script(self) -> bool:
        return not (self.is_saved or self.library or self.lesson or self.module)

    @property
    def files(self) -> list[Path]:
        text = self.lesson.file(TEXT) if self.lesson else None
        return [path for path in (self.path, self.library, text) if path]


def lesson_target(lesson: LessonFolder) -> Target:
    script = lesson.file(SCRIPT)
    if script is None:
        raise TracerError(f"{lesson.path}: not a lesson: it has no {SCRIPT}")
    return Target(script, lesson.file(LIBRARY), lesson)


def find_target(name: str | Path, library: str | Path | None = None) -> Target:
    try:
        target = _locate(Path(name))
    except OSError as error:
        raise TracerError(f"{name}: {error.strerror}") from None
    return _with_library(target, library)


def module_target(name: str, library: str | Path | None, is_called: bool) -> Target:
    from tracer.course.modules import find_module

    return _with_library(Target(find_module(name, Path(), is_called), module=name), library)


def _with_library(target: Target, library: str | Path | None) -> Target:
    if library is None:
        return target
    if not Path(library).is_file():
        raise TracerError(f"{library}: no such file")
    return target._replace(library=Path(library))


def _locate(path: Path) -> Target:
    if path.is_dir() and folders.lesson_at(path).file(SCRIPT):
        return lesson_target(folders.lesson_at(path))
    if path.exists() and not path.is_dir():
        beside = folders.lesson_at(path.parent)
        is_lesson = path.name.lower() in (SCRIPT, TEXT) and beside.file(TEXT)
        return lesson_target(beside) if is_lesson else Target(path)
    bundled = folders.find_lessons(folders.bundled_course())
    for lesson in bundled:
        if path.as_posix().lower() in (lesson.name, f"{lesson.chapter}/{lesson.name}"):
            return lesson_target(lesson)
    if path.is_dir():
        return lesson_target(folders.lesson_at(path))
    if path.suffix or len(path.parts) > 1:
        raise TracerError(f"{path}: no such file")
    hint = folders.did_you_mean(path.name.lower(), [lesson.name for lesson in bundled])
    raise TracerError(
        f"{path}: no such lesson or file{hint or '; `tracer list` shows the lessons'}"
    )
