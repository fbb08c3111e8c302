"""Running a class's submissions against one recording of the reference."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock

from tracer.course.documents import document_of, seeded
from tracer.course.folders import SCRIPT, lesson_at
from tracer.course.lessons import read_lesson
from tracer.course.selecting import over, refuse_for_saved
from tracer.course.targets import Target, find_target
from tracer.errors import TracerError
from tracer.parallel import for_each
from tracer.printable import printable
from tracer.recorder.run import RunOptions, ScriptSyntaxError
from tracer.recorder.selection import Selection
from tracer.replay.flow.chosen import has_chosen_calls
from tracer.replay.replay import Replay
from tracer.teach.feedback import Feedback, Marker


def expand(given: Iterable[Path], reference: Path) -> list[Path]:
    """A folder that is no lesson stands for the scripts in it, less the reference."""
    paths = []
    for path in given:
        if not path.is_dir() or lesson_at(path).file(SCRIPT):
            find_target(path)  # A mistyped name is the instructor's mistake, not a student's.
            paths.append(path)
            continue
        scripts = [each for each in sorted(path.iterdir()) if each.suffix.lower() == ".py"]
        if not scripts:
            raise TracerError(f"{path}: no scripts in this folder")
        paths += [each for each in scripts if each.resolve() != reference.resolve()]
    return paths


def _run_apart(target: Target, options: RunOptions, checks_names: bool = False) -> Replay:
    """In a scratch folder, with no NumPy version and no input but what was given."""
    with tempfile.TemporaryDirectory(prefix="tracer-", ignore_cleanup_errors=True) as scratch:
        options = options._replace(
            stdin=options.stdin or b"", folder=Path(scratch), on_progress=None
        )
        selection = Selection() if target.is_saved else seeded(options.selection)
        options = options._replace(selection=selection)
        document = document_of(target._replace(library=None), options, checks_names)
        return Replay(document, str(target.path))


def _shared_selection(target: Target, given: Selection) -> Selection:
    """What the reference's front matter chooses holds for the submissions too."""
    return over(given, read_lesson(target.lesson).selection) if target.lesson else given


def mark_all(
    reference: str, paths: list[Path], options: RunOptions, advance: Callable[[], None]
) -> tuple[list[Feedback], Replay | None]:
    """The feedback on each; and if there is just one, its replay."""
    target, submitted = find_target(reference), list(map(find_target, paths))
    for each in (target, *submitted):
        if each.is_saved:
            refuse_for_saved(each.path, options.selection)
    options = options._replace(selection=_shared_selection(target, options.selection))
    model = _run_apart(target, options, checks_names=True)
    marker, one_at_a_time = Marker(model, reference), Lock()
    if target.is_saved:
        if has_chosen_calls(model.history) and not all(each.is_saved for each in submitted):
            raise TracerError(
                f"{reference}: a saved trace's calls are never run; give its script, with --call"
            )
        options = options._replace(selection=Selection(random_seed=model.document.random_seed))

    def mark(path: Path) -> tuple[Feedback, Replay | None]:
        name = str(path).encode(errors="backslashreplace").decode()
        try:
            replay = _run_apart(find_target(path), options)
            with one_at_a_time:  # Reading the reference moves its objects' cursors.
                return marker.compare(name, replay), replay if len(paths) == 1 else None
        except TracerError as error:
            if str(error).startswith(tuple(f"{output}: " for output in options.outputs)):
                raise  # The report would replace a file that this submission uses.
            line = error.line if isinstance(error, ScriptSyntaxError) else None
            cause = str(error).removeprefix(str(path)).partition("\n")[0].partition(": ")[2]
            return Feedback(name, "error", printable(cause), line=line), None

    marked = for_each(mark, paths, advance)
    return [feedback for feedback, _ in marked], marked[0][1] if marked else None
