"""Refusing an output that the user has named, if it would replace something that is no export."""

import re
from collections.abc import Iterable
from os.path import realpath
from pathlib import Path

from tracer.course.folders import LIBRARY, SCRIPT, TEXT, bundled_course, lesson_at
from tracer.course.targets import Target
from tracer.errors import TracerError
from tracer.files import check_writable

_PACKAGE = Path(__file__).resolve().parents[1]
_SCRIPT_SUFFIXES = (".py", ".pyw", ".pyi")
_MAX_SEARCHED_BYTES = 2_000_000
_A_SCRIPT = "a Python script, and may be one of the inputs"
_SHEBANG = rb"#![^\n]*\b(?:python|pypy|uv run)"
_EXPORT_MARKS = (
    rb'\A\{\s*"format":\s*"tracer"',
    rb'\A\[\s*\{\s*"submission":',
    rb"\Aloop #,file name,line #,pass,",
    rb"\Astep,file,line,function,target,old,new\r*\n",
    rb"\Asubmission,verdict,summary,message,",
    rb'(?s)\A<!doctype html>.{,300}<link rel="icon" href="data:,">\s+<title>',
    rb"\n## Replay\s+\*\*1\.\*\* ",
    rb"\n\*Variant -?\d+\*\s*\Z",
    rb"\n<!-- tracer [\w ]+ -->\s*\Z",
)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to replace an input, a script or a part of a lesson, under any of its names.

    A folder among the inputs stands for all that is in it, less earlier exports.
    """
    inputs = list(inputs)
    check_writable(path)
    if what := _describe(path, inputs):
        raise TracerError(f"{path}: this is {what}; choose another name")


def _describe(path: Path, inputs: list[Path]) -> str | None:
    exists = path.is_file()
    if exists and any(each.is_file() and path.samefile(each) for each in inputs):
        return "one of the inputs"
    # A link is judged both where it stands and where it leads.
    places = Path(realpath(path.parent), path.name), Path(realpath(path))
    for place in places:
        name, lesson = place.name.lower(), lesson_at(place.parent)
        if name in (SCRIPT, LIBRARY, TEXT) and lesson.file(name) and lesson.file(SCRIPT):
            return f"a lesson's {name}"
    if not exists:
        return None
    content = _beginning(path)
    if any(place.suffix.lower() in _SCRIPT_SUFFIXES for place in places):
        return None if re.match(_EXPORT_MARKS[0], content) else _A_SCRIPT
    if re.match(_SHEBANG, content):
        return _A_SCRIPT
    if is_export(content):
        return None
    if any(place.is_relative_to(own) for place in places for own in (_PACKAGE, bundled_course())):
        return "one of tracer's own files"
    if any(place.name.lower() == TEXT or _is_in_lesson(place) for place in places):
        return "one of a lesson's files"
    folders = [each for each in inputs if each.is_dir()]
    neighbours = (each for folder in folders for each in folder.iterdir() if each.is_file())
    if any(is_guarded(place, folders) for place in places) or any(map(path.samefile, neighbours)):
        return "in a folder of inputs, and is no export"
    return None


def is_guarded(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether it is in a folder where only an earlier export may be replaced."""
    place = Path(realpath(path.parent), path.name)
    return _is_in_lesson(place) or any(each.resolve() in place.parents for each in inputs)


def _beginning(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MAX_SEARCHED_BYTES)
    except OSError:
        return b""


def holds_export(path: Path) -> bool:
    return is_export(_beginning(path))


def is_export(content: bytes) -> bool:
    """Whether it has the form of something that tracer writes, edited or not."""
    return any(re.search(mark, content) for mark in _EXPORT_MARKS)


def _is_in_lesson(place: Path) -> bool:
    """A naive.py by itself may be a loose script, so its folder does not count."""
    lessons = map(lesson_at, place.parents)
    return any(lesson.file(TEXT) and lesson.file(SCRIPT) for lesson in lessons)


def inputs_of(target: Target) -> list[Path]:
    """What is known to be an input before the target has run."""
    if target.lesson is None:
        return target.files
    folder = target.lesson.path
    # Beside a lesson, a folder with only a naive.py is a lesson too.
    neighbours = [script.parent for script in folder.resolve().parent.glob(f"*/{SCRIPT}")]
    return [*target.files, folder, *neighbours]
