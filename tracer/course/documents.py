"""From a target to its trace: run the script and its NumPy version, or read a saved file."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from tracer import interrupts
from tracer.course import folders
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
from tracer.recorder.spool import KeptInput, Run
from tracer.replay.comparison.transcript import transcript
from tracer.replay.comparison.verdict import judge
from tracer.trace.compose import compose
from tracer.trace.format import Document, File, Library, Recording
from tracer.trace.history import STDIN, History
from tracer.trace.loading import MAX_TRACE_BYTES, decode, open_recording


class _Side(NamedTuple):
    """One of the two runs that are compared."""

    document: Document
    history: History


def document_of(target: Target, options: RunOptions) -> Document:
    if target.lesson:
        roots = target.lesson.course, folders.lesson_at(target.lesson.path).course
        options = options._replace(import_path=roots)
    if target.is_saved:
        document = decode(read_file(target.path, MAX_TRACE_BYTES), str(target.path))
        if target.library:
            document.library = _library_of_saved(document, target.path, target.library, options)
        return document
    lesson = read_lesson(target.lesson).lesson if target.lesson else None
    if target.library:
        document = _run_both(target.path, target.library, options)
    else:
        document = _decode(run_script(target.path, options), target.path)
    return msgspec.structs.replace(document, lesson=lesson)


def files_read(target: Target, document: Document) -> list[Path]:
    """The target's files and the modules that they imported, which no output may replace."""
    runs = [] if target.is_saved else [(target.path, document.recording)]
    if target.library and document.library:
        runs.append((target.library, document.library.recording))
    modules = [script.resolve().parent / file.name for script, run in runs for file in run.files]
    return target.files + modules


def _decode(run: Run, script: Path) -> Document:
    return decode(compose(end=run.end, recording=run.recording), str(script))


def _side(run: Run, script: Path, secrets: Collection[str] = ()) -> _Side:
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
    if any(MASK in side.history.printed() for side in shown):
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
    run = _run_library(library, options._replace(stdin=given))
    theirs = _side(run, library, run.secrets)
    return _library(theirs, *_judge(ours, theirs), same_input)


def _run_library(script: Path, options: RunOptions) -> Run:
    import_path = (*options.import_path, folders.bundled_course())
    try:
        return run_unmasked(script, options._replace(import_path=import_path, show_output=False))
    except ScriptSyntaxError as error:
        message = str(error).partition("\n")[0].replace(str(script), script.name)
        source = script.read_text("utf-8-sig", errors="replace")
        recording = Recording([File(script.name, source)], [], [], [], [], [])
        end = {"reason": "exception", "status": 1, "message": message}
        return Run(msgspec.json.encode(recording), end, [script], {})


def _judge(ours: _Side, theirs: _Side) -> tuple[bool | None, str]:
    return judge(
        transcript(ours.history), ours.document.end, transcript(theirs.history), theirs.document.end
    )


def _library(side: _Side, match: bool | None, verdict: str, same_input: bool) -> Library:
    if match is False and not same_input:
        match, verdict = None, "Not compared: some of the script's input was masked or not kept."
    document = side.document
    return Library(side.history.printed(), match, verdict, document.end, document.recording)
