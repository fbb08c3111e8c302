"""The `tracer` command. Each command imports what it needs when it runs."""

import gc
import os
import sys
from typing import NoReturn

import click

import tracer
from tracer import interrupts
from tracer.cli import courses, practice, traces
from tracer.cli.collecting import collect_seldom
from tracer.cli.output import ClosedPipeError, complain, prepare_streams
from tracer.errors import TracerError

BAD_INPUT, INTERRUPTED = 2, 130


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: tracer replay update-centroids",
)
@click.version_option(tracer.__version__, prog_name="tracer")
@click.pass_context
def command(context: click.Context) -> None:
    """Record a plain Python script and replay it step by step, beside its NumPy version.

    A TARGET is a bundled lesson's name, a lesson's folder, a script, or a saved trace.
    With no command, in a terminal, tracer opens a lesson picker.
    """
    if context.invoked_subcommand is None:
        traces.pick_and_replay(context)
    elif context.invoked_subcommand == "record":
        # A terminal that closes sends SIGHUP more than once, and none may cost the trace.
        context.with_resource(interrupts.noted(interrupts.HANG_UP))


for each in (*traces.COMMANDS, *courses.COMMANDS, *practice.COMMANDS):
    command.add_command(each)


def _with_wildcards_expanded(arguments: list[str]) -> list[str]:
    """Windows shells leave `class/*.py` and `~` to the program. What follows `--` is not ours."""
    if os.name != "nt":
        return arguments
    from glob import glob

    own = arguments.index("--") if "--" in arguments else len(arguments)
    paths = map(os.path.expanduser, arguments[:own])
    expanded = ([path] if os.path.exists(path) else sorted(glob(path)) or [path] for path in paths)
    return [path for each in expanded for path in each] + arguments[own:]


def main() -> NoReturn:
    """The one place where errors become exit statuses."""
    prepare_streams()
    interrupts.treat_all_as_ctrl_c()
    collect_seldom()
    try:
        arguments = _with_wildcards_expanded(sys.argv[1:])
        status = command.main(arguments, prog_name="tracer", standalone_mode=False) or 0
        sys.stdout.flush()
    except (TracerError, click.ClickException) as error:
        complain(error.format_message() if isinstance(error, click.ClickException) else str(error))
        status = BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        status = INTERRUPTED
    except (ClosedPipeError, OSError) as error:
        status = 0 if isinstance(error, ClosedPipeError) else BAD_INPUT
        if isinstance(error, OSError):
            complain(f"{error.filename or 'cannot write'}: {error.strerror}")
        # The interpreter would fail again as it flushes on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(status)
