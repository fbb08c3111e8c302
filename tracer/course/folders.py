"""Finding lessons: a lesson is a folder with a naive.py, and a course is a folder of them."""

from pathlib import Path
from typing import NamedTuple

from tracer.errors import TracerError

SCRIPT, LIBRARY, TEXT = "naive.py", "library.py", "lesson.md"
_MAX_DEPTH = 3
_NEVER_LESSONS = ("__pycache__", "site-packages", "node_modules", "replays")


class LessonFolder(NamedTuple):
    """A lesson's folder, and that of its course."""

    path: Path
    course: Path

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def chapter(self) -> str:
        parent = self.path.resolve().parent
        return parent.name if self.course.resolve() in parent.parents else ""

    def file(self, name: str) -> Path | None:
        """One of its three files, in whatever letter case it was saved."""
        exact = self.path / name
        if exact.is_file():
            return exact
        return next((each for each in _entries(self.path) if each.name.lower() == name), None)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def bundled_course() -> Path:
    """Inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "algorithms"
    return inside if inside.is_dir() else package.parent / "algorithms"


def lesson_at(folder: Path) -> LessonFolder:
    return LessonFolder(folder, folder.resolve().parent.parent)


def find_lessons(course: Path, depth: int = _MAX_DEPTH) -> list[LessonFolder]:
    found, level = [], [course]
    for _ in range(depth + 1):
        deeper = []
        for folder in level:
            entries = _entries(folder)
            if any(entry.name.lower() in (SCRIPT, TEXT) for entry in entries):
                found.append(LessonFolder(folder, course))
            else:
                deeper += [each for each in entries if _may_hold_lessons(each)]
        level = deeper
    return sorted(found)


def _may_hold_lessons(path: Path) -> bool:
    return not path.name.startswith(".") and path.name not in _NEVER_LESSONS and path.is_dir()


def choose_course(given: Path | None) -> tuple[Path, list[LessonFolder]]:
    """The course that was named; else the working directory if it is one; else the bundled one."""
    if given is None:
        here = find_lessons(Path(), depth=2)
        given = Path() if any(lesson.file(TEXT) for lesson in here) else bundled_course()
    if not given.is_dir():
        raise TracerError(f"{given}: no such folder")
    if not (lessons := find_lessons(given)):
        raise TracerError(f"{given}: no lessons here (a lesson is a folder with a {SCRIPT})")
    return given, lessons


def did_you_mean(word: str, choices: list[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word, choices, 1) or [each for each in choices if word in each]
    return f"; did you mean {nearest[0]}?" if nearest else ""
