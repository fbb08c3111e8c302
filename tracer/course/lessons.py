"""Reading lesson.md: its front matter, its title and its text."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import yaml

from tracer.course.folders import TEXT, LessonFolder, did_you_mean
from tracer.course.selecting import selection_of
from tracer.errors import TracerError
from tracer.files import read_file
from tracer.recorder.selection import Selection
from tracer.trace.format import Lesson, Settings

MAX_LESSON_BYTES = 1_000_000
_MAX_FRONT_MATTER = 10_000
_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE
)
_TITLE = re.compile(r"\A\s*# +(.+?)[ #]*(?:\n|\Z)")
_LAST = float("inf")


class FrontMatter(Settings, forbid_unknown_fields=True):
    """The keys that may stand at the top of a lesson.md."""

    title: str | int | float = ""
    summary: str = ""
    order: float = _LAST
    call: tuple[str, ...] = ()
    module: str = ""
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    random_seed: int | None = None


class Listing(NamedTuple):
    """A lesson and its place in the course. `fault` says why its text could not be read."""

    folder: LessonFolder
    lesson: Lesson
    order: float
    fault: str = ""
    selection: Selection = Selection()


def title_from(name: str) -> str:
    words = re.sub(r"[-_]+", " ", re.sub(r"^(?:ch)?\d+[-_. ]+", "", name)).strip()
    return words[:1].upper() + words[1:]


def read_lesson(folder: LessonFolder) -> Listing:
    front, text = FrontMatter(), ""
    if path := folder.file(TEXT):
        try:
            text = re.sub(r"\r\n?", "\n", read_file(path, MAX_LESSON_BYTES).decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise TracerError(f"{path}: it is not UTF-8 text; save it as UTF-8") from None
        if found := _FRONT_MATTER.match(text):
            front, text = _front_matter(found[1], path), text[found.end() :]
        elif re.match(r"\s*---[ \t]*\n\w+:", text):
            raise TracerError(f"{path}: the front matter has no closing --- line")
    heading = _TITLE.match(text)
    title = str(front.title) or (heading[1] if heading else title_from(folder.name))
    text = f"{front.summary}\n\n{text[heading.end() if heading else 0 :].strip()}".strip()
    settings = Settings(*(getattr(front, name) for name in Settings.__struct_fields__))
    chapter = title_from(folder.chapter)
    try:
        selection = selection_of(
            front.call, front.module, front.only, front.skip, front.random_seed
        )
    except TracerError as error:
        raise TracerError(f"{path}: {error}") from None
    lesson = Lesson(folder.name, title, text, chapter, settings)
    return Listing(folder, lesson, front.order, selection=selection)


def _front_matter(text: str, path: Path) -> FrontMatter:
    if len(text) > _MAX_FRONT_MATTER:
        raise TracerError(f"{path}: the front matter has over {_MAX_FRONT_MATTER:,} characters")
    text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text).replace("\t", " ")
    try:
        # Every scalar stays text, so that variables named `y`, `no` or `on` are not booleans.
        fields: Any = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        lines = text.split("\n")[: mark.line + 1] if mark else []
        keys = [found[1] for line in lines if (found := re.match(r"([\w-]+)", line))]
        problem = getattr(error, "problem", None) or "it is not YAML"
        where = f"line {len(lines) + 1}, key `{keys[-1]}`" if keys else "front matter"
        raise TracerError(f"{path}: {where}: {problem}") from None
    if not isinstance(fields, dict):
        raise TracerError(f"{path}: the front matter must be lines of `key: value`")
    return FrontMatter(
        **dict(_field(key, value, path) for key, value in fields.items() if value != "")
    )


def _field(written: str, value: Any, path: Path) -> tuple[str, Any]:
    key, known = written.lower().replace("-", "_"), list(FrontMatter.__struct_fields__)
    key = "module" if key == "m" else key
    if key not in known:
        hint = did_you_mean(key, known) or f"; the keys are {', '.join(known)}"
        raise TracerError(f"{path}: unknown key `{written}` in the front matter{hint}")
    if key in ("hide", "columns") and isinstance(value, str):
        value = value.replace(",", " ").split()
    elif key in ("call", "only", "skip") and isinstance(value, str):
        value = [value]
    try:
        return key, getattr(msgspec.convert({key: value}, FrontMatter, strict=False), key)
    except msgspec.ValidationError as error:
        problem = (
            str(error).replace("`$.", "`").replace("`array`", "a list").replace("`str`", "text")
        )
        raise TracerError(f"{path}: key `{written}`: {problem}") from None


def read_course(folders: list[LessonFolder]) -> list[Listing]:
    """In teaching order: by `order`, with each chapter where its first lesson falls."""
    listings = []
    for folder in folders:
        try:
            listings.append(read_lesson(folder))
        except TracerError as error:
            bare = Lesson(folder.name, title_from(folder.name), chapter=title_from(folder.chapter))
            listings.append(Listing(folder, bare, _LAST, str(error)))
    starts: dict[str, float] = {}
    for each in listings:
        starts[each.folder.chapter] = min(each.order, starts.get(each.folder.chapter, _LAST))
    return sorted(
        listings, key=lambda each: (starts[each.folder.chapter], each.folder.chapter, each.order)
    )
