"""The commands for practice and feedback: worksheet, quiz and diff."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracer.cli import options
from tracer.cli.options import PATH, ScriptCommand
from tracer.cli.output import deliver, in_terminal, progress_bar, say
from tracer.cli.traces import show
from tracer.errors import TracerError

if TYPE_CHECKING:
    from tracer.replay.replay import Replay

_seed_option = click.option(
    "--seed", type=int, default=0, metavar="N", help="Another number, another variant."
)


def _refuse_definitions(replay: Replay) -> None:
    from tracer.course.advice import only_defines

    if advice := only_defines(replay):
        raise TracerError(advice)


def _share(context: click.Context, parameter: click.Parameter, text: str) -> float:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter("give a share from 0 to 1, or a percentage such as 60%")
    return share


@click.command(cls=ScriptCommand, epilog="Example: tracer worksheet update-centroids -o sheet.html")
@options.target_options
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="An .html or .md file."
)
@click.option(
    "--key", type=PATH, metavar="FILE", help="The answer key (default: NAME-key beside it)."
)
@options.columns_option
@click.option(
    "--blanks",
    default="60%",
    callback=_share,
    metavar="SHARE",
    help="How many cells to blank (default 60%).",
)
@options.hide_option
@_seed_option
def worksheet(output: Path, key: Path | None, blanks: float, seed: int, **given: Any) -> None:
    """Write trace tables to fill in, and their answer key."""
    from os.path import realpath

    from tracer.files import write_files
    from tracer.seals import check_replaceable, seal
    from tracer.teach.worksheet import is_key_of, make_worksheet

    formats: dict[str, Any] = {".html": "html", ".htm": "html", ".md": "md"}
    if output.suffix.lower() not in formats:
        raise TracerError(f"{output}: a worksheet's name must end in .html or .md")
    format, is_key_named = formats[output.suffix.lower()], key is not None
    key = key or output.with_stem(f"{output.stem}-key")
    if realpath(key).casefold() == realpath(output).casefold():
        raise TracerError(f"{key}: the key needs a file of its own")
    replay = options.replay_of(given, output, key, with_library=False)
    _refuse_definitions(replay)
    sheet, answers = make_worksheet(replay, format, blanks, seed)
    if not is_key_named:
        advice = "move it away, or name the key's file with --key"
        check_replaceable(key, "key", advice, lambda text: is_key_of(replay, format, text))
    write_files({key: seal(answers.encode(), "key"), output: sheet})
    say(f"Wrote {output}, and its answers in {key}.")


@click.command(cls=ScriptCommand, epilog="Example: tracer quiz insertion-sort")
@options.target_options
@click.option(
    "--questions", type=click.IntRange(1), default=8, metavar="N", help="At most (default 8)."
)
@click.option("--print", "printed", is_flag=True, help="Ask line by line, without the viewer.")
@options.hide_option
@_seed_option
def quiz(questions: int, printed: bool, seed: int, **given: Any) -> None:
    """Predict values before the replay reveals them."""
    from tracer.teach.quiz.questions import choose_questions

    if not (given["stdin"] or in_terminal()):
        given["stdin"] = b""  # Standard input holds the answers, not the script's input.
    replay = options.replay_of(given)
    _refuse_definitions(replay)
    chosen = choose_questions(replay.run, questions, seed)
    if in_terminal() and not printed:
        from tracer.teach.quiz.viewer import QuizViewer

        (viewer := QuizViewer(replay, chosen)).show()
        say(viewer.score)
    else:
        from rich.console import Console

        from tracer.teach.quiz.plain import run_quiz

        run_quiz(replay, chosen, Console(), sys.stdin)


@click.command(cls=ScriptCommand, epilog="Example: tracer diff reference.py handed-in/*.py")
@click.argument("reference", shell_complete=options.complete_target)
@click.argument("submissions", metavar="SUBMISSION...", nargs=-1, required=True, type=PATH)
@options.running_options
@click.option(
    "--format", type=click.Choice(["json", "csv"], case_sensitive=False), help="A row a submission."
)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write the JSON or CSV here.")
@click.option("--open", "opens", is_flag=True, help="Start the viewer at the first wrong step.")
def diff(
    reference: str,
    submissions: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    opens: bool,
    **given: Any,
) -> int:
    """Find where each submission first leaves a reference.

    A SUBMISSION may be a folder of scripts. They run with your rights: this is no sandbox.
    """
    from tracer.course.protection import inputs_of
    from tracer.course.targets import find_target
    from tracer.teach import marking, reports

    target = find_target(reference)
    paths = marking.expand(submissions, target.path)
    if opens and len(paths) > 1:
        raise TracerError("--open takes one submission")
    if output and (format := format or output.suffix.lower()[1:]) not in ("json", "csv"):
        raise TracerError(f"{output}: the name must end in .json or .csv, or give --format")
    if output:
        targets = target, *map(find_target, paths)
        options.protect(given, [path for each in targets for path in inputs_of(each)], output)
    run_options = options.run_options(given, output)
    with progress_bar("comparing", len(paths)) as advance:
        feedback, replay = marking.mark_all(reference, paths, run_options, advance)
    if format:
        deliver((reports.as_json if format == "json" else reports.as_csv)(feedback), output)
    if output or not format:
        reports.print_report(feedback)
    if opens and replay:
        show(replay, feedback[0].step, message=feedback[0].message or feedback[0].summary)
    return int(any(each.verdict != "same" for each in feedback))


COMMANDS = (worksheet, quiz, diff)
