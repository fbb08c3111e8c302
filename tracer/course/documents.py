"""From a target to its trace: run the script and its NumPy version, or read a saved file."""

from pathlib import Path

import msgspec

from tracer import interrupts
from tracer.course import folders
from tracer.course.lessons import read_lesson
from tracer.course.targets import Target
from tracer.files import read_file
from tracer.recorder.run import RunOptions, ScriptSyntaxError, run_script
from tracer.recorder.spool import Run
from tracer.replay.library import judge
from tracer.replay.steps import output_between
from tracer.trace.compose import compose
from tracer.trace.format import Document, End, File, Library, Recording
from tracer.trace.loading import MAX_TRACE_BYTES, decode, open_recording


def document_of(target: Target, options: RunOptions) -> Document:
    if target.lesson:
        roots = target.lesson.course, folders.lesson_at(target.lesson.path).course
        options = options._replace(import_path=roots)
    interrupted, kept = False, None
    if target.is_saved:
        document = decode(read_file(target.path, MAX_TRACE_BYTES), str(target.path))
    else:
        lesson = read_lesson(target.lesson).lesson if target.lesson else None
        run = run_script(target.path, options._replace(keeps_input=bool(target.library)))
        document = msgspec.structs.replace(_decode(run, target.path), lesson=lesson)
        interrupted, kept = run.interrupted or bool(interrupts.received()), run.input
    if target.library and not interrupted:
        document.library = _library(
            target, target.library, document, options._replace(stdin=kept or options.stdin)
        )
    return document


def files_read(target: Target, document: Document) -> list[Path]:
    """The target's files and the modules that they imported, which no output may replace."""
    runs = [] if target.is_saved else [(target.path, document.recording)]
    if target.library and document.library:
        runs.append((target.library, document.library.recording))
    modules = [script.resolve().parent / file.name for script, run in runs for file in run.files]
    return target.files + modules


def _decode(run: Run, script: Path) -> Document:
    return decode(compose(end=run.end, recording=run.recording), str(script))


def _library(target: Target, script: Path, naive: Document, options: RunOptions) -> Library:
    history = open_recording(naive.recording, str(target.path))
    # Whatever was typed for the script is typed again for its NumPy version.
    typed = options.stdin or output_between(history, 0, len(history), (0,)).encode()
    import_path = (*options.import_path, folders.bundled_course())
    try:
        options = options._replace(stdin=typed, import_path=import_path, show_output=False)
        run = _decode(run_script(script, options), script)
        end, recording = run.end, run.recording
    except ScriptSyntaxError as error:
        end = End("exception", 1, str(error).partition("\n")[0].replace(str(script), script.name))
        source = script.read_text("utf-8-sig", errors="replace")
        recording = Recording([File(script.name, source)], [], [], [], [], [])
    output = open_recording(recording, str(script)).printed()
    return Library(output, *judge(history.printed(), naive.end, output, end), end, recording)
