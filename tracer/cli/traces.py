"""The commands that make and show one trace: replay, record and export."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracer.cli import options
from tracer.cli.options import PATH, ScriptCommand
from tracer.cli.output import complain, deliver, in_terminal
from tracer.errors import TracerError

if TYPE_CHECKING:
    from tracer.replay.replay import Replay


def show(replay: Replay, step: int | None, printed: bool = False, message: str = "") -> None:
    """Open the viewer, or print the cards where there is no terminal."""
    from tracer.replay.text.words import counted

    if step is not None and step > len(replay.history):
        raise TracerError(f"--at {step}: the trace has {counted(len(replay.history), 'step')}")
    if in_terminal() and not printed:
        from tracer.viewer.app import Viewer

        Viewer(replay, step, message).show()
        return
    from rich.console import Console

    from tracer.render.terminal.printout import print_replay
    from tracer.replay.cards.folding import index_of_step

    print_replay(Console(), replay, index_of_step(replay.cards, step) if step else 0)


@click.command(cls=ScriptCommand, epilog="Example: tracer replay update-centroids")
@options.target_options
@click.option("--print", "printed", is_flag=True, help="Print every card and end.")
@click.option("--at", type=click.IntRange(1), metavar="STEP", help="Start at this step.")
@options.steps_option
@options.view_options
def replay(printed: bool, at: int | None, **given: Any) -> None:
    """Step through a run, beside its NumPy version."""
    from tracer.course.advice import advice_on

    recorded = options.replay_of(given, keeps_partial=True)
    advice = advice_on(recorded)
    show(recorded, at, printed or bool(given["steps"]), advice)
    _advise(advice)


def _advise(advice: str) -> None:
    """Last, so that it is still on the screen."""
    if advice:
        sys.stdout.flush()
        complain(advice)


@click.command(cls=ScriptCommand, epilog="Example: tracer record sieve.py -o sieve.json -- 100")
@options.target_options
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="The trace to write."
)
def record(output: Path, **given: Any) -> int:
    """Run a script as Python would, and save its trace."""
    from tracer.files import write_file
    from tracer.recorder.selection import Selection

    target = options.target_of(given, output)
    run_options = options.run_options(given, output)._replace(show_output=True, keeps_partial=True)
    if target.is_bare_script and run_options.selection == Selection():
        # Its log need not be parsed, which halves a short recording.
        from tracer.recorder.run import run_script
        from tracer.trace.compose import compose

        run = run_script(target.path, run_options)
        data, end, inputs = compose(end=run.end, recording=run.recording), run.end, run.files
    else:
        from msgspec.structs import asdict

        from tracer.course.documents import document_of, files_read
        from tracer.trace.loading import open_recording
        from tracer.trace.saving import encode

        document = document_of(target, run_options)
        if target.is_saved:
            sys.stdout.write(open_recording(document.recording, str(target.path)).printed())
        data, end, inputs = encode(document), asdict(document.end), files_read(target, document)
    options.protect(given, inputs, output)
    write_file(output, data)
    if end["reason"] in ("limit", "crashed"):
        complain(f"{end['message']}; the trace so far is in {output}")
    return int(end.get("status", 0))


@click.command(cls=ScriptCommand, epilog="Example: tracer export kmeans -o kmeans.html")
@options.target_options
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Its extension picks the format.")
@click.option("--format", type=click.Choice(["json", "csv", "md", "html"], case_sensitive=False))
@click.option("--changes", is_flag=True, help="CSV: a row a change, instead of a row a pass.")
@click.option("--template", type=PATH, metavar="FILE", help="Markdown, HTML: your Jinja template.")
@options.steps_option
@options.view_options
def export(output: Path | None, format: Any, changes: bool, **given: Any) -> None:
    """Write a walkthrough as Markdown or HTML, or the run as JSON or CSV."""
    from tracer.course.advice import advice_on
    from tracer.render.formats import format_of, render

    if not (output or format):
        raise TracerError("export needs -o FILE, or --format json, csv, md or html")
    format = format or format_of(output or Path())
    if given["template"] and format not in ("md", "html"):
        raise TracerError("--template is for Markdown and HTML")
    if given["steps"] and format == "json":
        raise TracerError("--steps is not for JSON, which always holds the whole trace")
    recorded = options.replay_of(given, output)
    content = render(recorded, format, given["template"], changes)
    if output and given["template"]:
        content = _recognisable(content, output, given)
    deliver(content, output)
    _advise(advice_on(recorded))


def _recognisable(content: bytes, output: Path, given: dict[str, Any]) -> bytes:
    """Seal a template's page where the next export would otherwise take it for an input."""
    from tracer.course.protection import inputs_of, is_export, is_guarded
    from tracer.render.templating import files_of
    from tracer.seals import seal

    inputs = inputs_of(options.target_of(given)) + files_of(given["template"])
    allows_comment = output.suffix.lower() in (".md", ".markdown", ".qmd", ".html", ".htm")
    if allows_comment and is_guarded(output, inputs) and not is_export(content):
        return seal(content, "export")
    return content


@click.command(epilog="Example: tracer schema > trace.schema.json")
def schema() -> None:
    """Print the JSON Schema of a trace."""
    import json

    from tracer.trace import loading

    print(json.dumps(loading.schema(), indent=1))


def pick_and_replay(context: click.Context) -> None:
    if not in_terminal():
        click.echo(context.get_help())
        return
    from tracer.course.folders import choose_course
    from tracer.course.lessons import read_course
    from tracer.viewer.picker import Picker

    listings = read_course(choose_course(None)[1])
    chosen: int | None = 0
    while (chosen := Picker([each.lesson for each in listings], chosen or 0).show()) is not None:
        context.invoke(replay, target=str(listings[chosen].folder.path))


COMMANDS = (replay, record, export, schema)
