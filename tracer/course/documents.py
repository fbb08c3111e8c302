"""From a target to its trace: run the script and its NumPy version, or read a saved file."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from tracer import interrupts
from tracer.course import folders, selecting
from tracer.course.lessons import read_lesson
from tracer.course.targets import Target
from tracer.files import read_file
from tracer.recorder.protocol import MASK, MAX_INPUT_CHARACTERS
from tracer.recorder.run import (
    RunOptions,
    ScriptSyntaxError,
    run_script,
    run_unmasked,
    without_secrets,
)
from tracer.recorder.selection import Selection
from tracer.recorder.spool import FinishedRun, KeptInput
from tracer.replay.comparison.returned import returned_values
from tracer.replay.comparison.transcript import transcript
from tracer.replay.comparison.verdict import Outcome, ended_well, judge
from tracer.trace.compose import compose
from tracer.trace.format import Document, File, Library, Recording
from tracer.trace.history import STDIN, History
from tracer.trace.loading import MAX_TRACE_BYTES, decode, open_recording

_SEED_OF_COMPARISONS = 0


class _Side(NamedTuple):
    """One of the two runs that are compared."""

    document: Document
    history: History


def document_of(target: Target, options: RunOptions, checks_names: bool = True) -> Document:
    """Without `checks_names`, a function that the script lacks is left for the run to miss."""
    if target.lesson:
        roots = target.lesson.course, folders.lesson_at(target.lesson.path).course
        options = options._replace(import_path=roots)
    if target.is_saved:
        selecting.refuse_for_saved(target.path, options.selection)
        document = decode(read_file(target.path, MAX_TRACE_BYTES), str(target.path))
        if target.library:
            document.library = _library_of_saved(document, target.path, target.library, options)
        return document
    script, selection = target.path, options.selection._replace(module=target.module)
    listing = read_lesson(target.lesson) if target.lesson else None
    if listing:
        selection = selecting.over(selection, listing.selection)
    if listing and selection.module:
        from tracer.course.modules import find_module

        options = options._replace(folder=listing.folder.path)
        script = find_module(selection.module, listing.folder.path, bool(selection.calls))
    if checks_names:
        selecting.check_before_run(script, selection)
    if target.library:
        options = options._replace(selection=seeded(selection))
        document = _run_both(script, target.library, options)
    else:
        document = _decode(run_script(script, options._replace(selection=selection)), script)
    if checks_names and ended_well(document.end):  # Else the function's module may be yet to load.
        selecting.check_after_run(script, selection, document.recording)
    document.lesson = listing.lesson if listing else None
    document.only, document.random_seed = selection.only, selection.random_seed
    return document


def seeded(selection: Selection) -> Selection:
    """Programs that are compared draw the same random numbers, even if no seed is given."""
    seed = selection.random_seed
    return selection._replace(random_seed=_SEED_OF_COMPARISONS if seed is None else seed)


def files_read(target: Target, document: Document) -> list[Path]:
    """The target's files and the modules that they imported, which no output may replace."""
    runs = [] if target.is_saved else [(target.path, document.recording)]
    if target.library and document.library:
        runs.append((target.library, document.library.recording))
    modules = [script.resolve().parent / file.name for script, run in runs for file in run.files]
    return target.files + modules


def _decode(run: FinishedRun, script: Path) -> Document:
    return decode(compose(end=run.end, recording=run.recording), str(script))


def _side(run: FinishedRun, script: Path, secrets: Collection[str] = ()) -> _Side:
    document = _decode(without_secrets(run, secrets), script)
    return _Side(document, open_recording(document.recording, str(script)))


def _run_both(script: Path, library: Path, options: RunOptions) -> Document:
    ours = run_unmasked(script, options._replace(keeps_input=True))
    if ours.interrupted or interrupts.received():
        return _decode(without_secrets(ours, ours.secrets), script)
    assert ours.input
    theirs = _run_library(library, options._replace(stdin=ours.input))
    secrets = ours.secrets | theirs.secrets  # What is a secret to one is a secret in both.
    shown = _side(ours, script, secrets), _side(theirs, library, secrets)
    match, verdict = _judge(*shown)
    if any(map(_shows_mask, shown)):
        # Masks are all alike, so only the real results can say; but they must not be quoted.
        real_match, _ = _judge(_side(ours, script), _side(theirs, library))
        if real_match != match:
            match = real_match
            verdict = "The results match." if match else "The results differ in a masked value."
    shown[0].document.library = _library(shown[1], match, verdict, ours.input.whole)
    return shown[0].document


def _library_of_saved(
    document: Document, saved: Path, library: Path, options: RunOptions
) -> Library:
    ours = _Side(document, open_recording(document.recording, str(saved)))
    typed = ours.history.text_between(0, len(ours.history), STDIN)
    same_input = bool(options.stdin) or (MASK not in typed and len(typed) < MAX_INPUT_CHARACTERS)
    given = options.stdin or KeptInput(typed.encode(), "utf-8")
    # Its calls are not passed on: nothing in a saved trace is ever run.
    selection = seeded(selecting.selection_of(random_seed=document.random_seed))
    run = _run_library(library, options._replace(stdin=given, selection=selection))
    theirs = _side(run, library, run.secrets)
    return _library(theirs, *_judge(ours, theirs), same_input)


def _run_library(script: Path, options: RunOptions) -> FinishedRun:
    import_path = (*options.import_path, folders.bundled_course())
    selection = selecting.for_library(script, options.selection)
    options = options._replace(import_path=import_path, show_output=False, selection=selection)
    try:
        return run_unmasked(script, options)
    except ScriptSyntaxError as error:
        message = str(error).partition("\n")[0].replace(str(script), script.name)
        source = script.read_text("utf-8-sig", errors="replace")
        recording = Recording([File(script.name, source)], [], [], [], [], [])
        end = {"reason": "exception", "status": 1, "message": message}
        return FinishedRun(msgspec.json.encode(recording), end, [script], {})


def _judge(ours: _Side, theirs: _Side) -> tuple[bool | None, str]:
    return judge(_outcome(ours), _outcome(theirs))


def _outcome(side: _Side) -> Outcome:
    return Outcome(transcript(side.history), side.document.end, returned_values(side.history))


def _shows_mask(side: _Side) -> bool:
    values = returned_values(side.history)
    return MASK in side.history.printed() or any(MASK in each.text for each in values)


def _library(side: _Side, match: bool | None, verdict: str, same_input: bool) -> Library:
    if match is False and not same_input:
        match, verdict = None, "Not compared: some of the script's input was masked or not kept."
    document = side.document
    return Library(side.history.printed(), match, verdict, document.end, document.recording)
