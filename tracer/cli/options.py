"""The options that commands share, and turning them into a replay."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracer.cli.collecting import loading_for_good
from tracer.cli.output import StepCounter
from tracer.errors import TracerError
from tracer.recorder.protocol import DEFAULT_MAX_STEPS, DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from tracer.course.targets import Target
    from tracer.recorder.run import RunOptions
    from tracer.recorder.selection import Selection
    from tracer.replay.replay import Replay
    from tracer.trace.format import Plot, Settings

Decorator = Callable[[Any], Any]
PATH = click.Path(path_type=Path, readable=False)


class ScriptCommand(click.Command):
    """A command that hands whatever follows `--` to the script."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = args.index("--") if "--" in args else len(args)
        ctx.meta["arguments"] = tuple(args[own + 1 :])
        return super().parse_args(ctx, args[:own])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- ARGS]"]


def complete_target(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    from tracer.course.folders import bundled_course, find_lessons

    names = sorted(
        each.name for each in find_lessons(bundled_course()) if each.name.startswith(typed)
    )
    # A shell offers either words or files, so files that match are listed as words beside them.
    files = [each.name for each in Path().iterdir() if each.name.startswith(typed)] if names else []
    return list(map(CompletionItem, names + files)) or [CompletionItem(typed, type="file")]


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


limit_options = together(
    click.option(
        "--max-steps", type=click.IntRange(1, 10**12), default=DEFAULT_MAX_STEPS, metavar="N",
        help=f"Stop after N steps (default {DEFAULT_MAX_STEPS:,}).",
    ),
    click.option(
        "--timeout", type=click.FloatRange(0, min_open=True), default=DEFAULT_TIMEOUT,
        metavar="SECONDS", help=f"Stop after this long (default {DEFAULT_TIMEOUT:g}).",
    ),
)  # fmt: skip
_selection_options = together(
    click.option(
        "--call", multiple=True, metavar="EXPR",
        help="Load the file as a module, then trace this call. Repeatable.",
    ),
    click.option("--only", multiple=True, metavar="NAMES", help="Step only these functions."),
    click.option("--skip", multiple=True, metavar="NAMES", help="Step over these functions."),
    click.option(
        "--random-seed", type=int, metavar="N", help="Seed `random` and NumPy's global generator."
    ),
)  # fmt: skip
running_options = together(
    click.option("--library", type=PATH, metavar="FILE", help="The NumPy version of the script."),
    click.option("--stdin", type=PATH, metavar="FILE", help="Read the script's input from a file."),
    _selection_options,
    limit_options,
)
target_options = together(
    click.argument("target", required=False, shell_complete=complete_target),
    click.option("-m", "--module", metavar="MODULE", help="In place of TARGET: as `python -m`."),
    running_options,
)
hide_option = click.option(
    "--hide", multiple=True, metavar="NAMES", help="Variables to leave out: a,self.b"
)
columns_option = click.option(
    "--columns", multiple=True, metavar="NAMES", help="The tables' columns: i,total"
)

view_options = together(
    click.option("--fold", type=click.Choice(["auto", "always", "never"]), help="When loops fold."),
    hide_option,
    columns_option,
    click.option(
        "--plot", multiple=True, metavar="KIND:NAMES",
        help="bars:LIST, line:NUMBER or scatter:POINTS[,LABELS[,CENTRES]]",
    ),
)  # fmt: skip


def run_options(given: dict[str, Any], *outputs: Path | None) -> RunOptions:
    """Ctrl-C leaves no run, unless the command asks for one: it must not pass for a whole one."""
    from tracer.recorder.run import RunOptions

    return RunOptions(
        arguments=click.get_current_context().meta.get("arguments", ()),
        stdin=given.get("stdin"),
        max_steps=given["max_steps"],
        timeout=given["timeout"],
        on_progress=StepCounter() if sys.stderr.isatty() else None,
        outputs=tuple(filter(None, outputs)),
        keeps_partial=False,
        selection=_selection(given),
    )


def _selection(given: dict[str, Any]) -> Selection:
    from tracer.recorder.selection import Selection

    calls, only, skip = (given.get(option, ()) for option in ("call", "only", "skip"))
    seed = given.get("random_seed")
    if not (calls or only or skip) and seed is None:
        return Selection()  # Spares a plain `record` the imports.
    from tracer.course.selecting import selection_of

    return selection_of(calls, "", only, skip, seed)


def target_of(given: dict[str, Any], *outputs: Path | None) -> Target:
    """Find the target, and refuse an output that would replace it before anything is run."""
    from tracer.course.protection import inputs_of
    from tracer.course.targets import find_target, module_target

    name, module, library = given["target"], given.get("module"), given.get("library")
    if name is not None and module is not None:
        raise TracerError(f"{name}: -m stands in place of TARGET; a module's arguments follow --")
    if module is not None:
        target = module_target(module, library, bool(given.get("call")))
    elif name is not None:
        target = find_target(name, library)
    else:
        raise TracerError("Missing argument 'TARGET', or -m MODULE.")
    if any(outputs):
        protect(given, inputs_of(target), *outputs)
    return target


def protect(given: dict[str, Any], inputs: list[Path], *outputs: Path | None) -> None:
    from tracer.course.protection import check_output

    others = [given["stdin"]] if isinstance(given.get("stdin"), Path) else []
    if given.get("template"):
        from tracer.render.templating import files_of

        others += files_of(given["template"])
    for output in filter(None, outputs):
        check_output(output, inputs + others)


def replay_of(
    given: dict[str, Any],
    *outputs: Path | None,
    with_library: bool = True,
    keeps_partial: bool = False,
) -> Replay:
    from tracer.course.documents import document_of, files_read
    from tracer.replay.replay import Replay
    from tracer.replay.values.scopes import known_names
    from tracer.trace.format import Settings

    target = target_of(given, *outputs)
    plots = tuple(map(_plot, given.get("plot", ())))
    needed = target if with_library else target._replace(library=None)
    options = run_options(given, *outputs)._replace(keeps_partial=keeps_partial)
    with loading_for_good():
        document = document_of(needed, options)
        protect(given, files_read(target, document), *outputs)
        declared = document.lesson.settings if document.lesson else Settings()
        replay = Replay(document, str(target.path), _settings(declared, given, plots))
    named = [name for plot in plots for name in (plot.variable, plot.labels, plot.centres) if name]
    for name in (*_names(given, "hide"), *_names(given, "columns"), *named):
        if name not in (known := known_names(replay.history, name)):
            from tracer.course.folders import did_you_mean

            hint = did_you_mean(name, sorted(known))
            raise TracerError(
                f"{given['target'] or target.module} has no variable named {name}{hint}"
            )
    if steps := given.get("steps"):
        replay.narrow_to(steps)
    return replay


def _step_range(context: click.Context, _: click.Parameter, text: str | None) -> slice | None:
    if text is None:
        return None
    first, colon, last = (each.strip() for each in text.partition(":"))
    if not colon or not all(each.isdecimal() and len(each) < 20 for each in (first, last) if each):
        raise TracerError(f"--steps {text}: write FIRST:LAST, such as 10:40, 10: or :40")
    return slice(int(first or 1), int(last) if last else None)


steps_option = click.option(
    "--steps", callback=_step_range, metavar="A:B", help="Only the cards of steps A to B."
)


def _names(given: dict[str, Any], option: str) -> tuple[str, ...]:
    return tuple(" ".join(given.get(option, ())).replace(",", " ").split())


def _settings(declared: Settings, given: dict[str, Any], plots: tuple[Plot, ...]) -> Settings:
    from msgspec.structs import replace

    return replace(
        declared,
        hide=declared.hide + _names(given, "hide"),
        columns=_names(given, "columns") or declared.columns,
        fold=given.get("fold") or declared.fold,
        plots=plots or declared.plots,
    )


def _plot(text: str) -> Plot:
    from tracer.trace.format import Plot

    kind: Any
    kind, _, listed = text.partition(":")
    variable, *others = (name.strip() for name in listed.split(","))
    if kind not in ("scatter", "bars", "line") or not variable:
        raise TracerError(f"--plot {text}: write bars:NAME, line:NAME or scatter:NAME")
    if kind != "scatter":
        return Plot(kind, variable, marks=tuple(others))
    labels, centres, *_ = *others, "", ""
    return Plot(kind, variable, labels=labels or None, centres=centres or None)
