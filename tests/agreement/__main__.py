"""python -m tests.agreement: holds the recorder's shortcuts to its full comparison."""

import sys
from collections import Counter
from pathlib import Path

import click

from tests.agreement.programs import compare_folder
from tests.agreement.recording import record_by
from tracer.recorder import protocol


@click.command()
@click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), required=False
)
@click.option("--doctests", is_flag=True, help="Run each file's doctests, not its main block.")
@click.option("--module", "modules", multiple=True, help="Add a standard-library module.")
@click.option("--only", default="*.py", metavar="GLOB", help="Just the files that match.")
@click.option("--checked", is_flag=True, help="Try the method that users get, checks and all.")
@click.option("--max-steps", default=10_000, show_default=True)
@click.option("--timeout", default=20.0, show_default=True)
@click.option("--jobs", type=int, help="Processes (default: one a core).")
@click.option(
    "--code",
    type=click.Path(exists=True, path_type=Path),
    metavar="SCRIPT",
    help="Just print the code that is generated for a script.",
)
def main(folder, doctests, modules, checked, code, **options):
    """Record each program in FOLDER twice: with full comparison only, and with shortcuts wherever
    they may apply and nothing to check them. Report the first step at which the states differ.

    The programs run with your rights.
    """
    if code:
        work = record_by(protocol.SHORTCUTS, code, max_steps=options["max_steps"]).work
        for place, source in work.pop("code").items():
            print(f"# {place}{source}")
        print(f"# {work}")
        return
    if not (folder or modules):
        raise click.UsageError("give a FOLDER, --module or --code")
    how = "doctests" if doctests else "main"
    method = protocol.CHECKED if checked else protocol.SHORTCUTS
    verdicts, steps, shortcut_steps = Counter(), 0, 0
    for outcome in compare_folder(folder, modules, how=how, method=method, **options):
        verdicts[outcome.verdict] += 1
        steps, shortcut_steps = steps + outcome.steps, shortcut_steps + outcome.shortcut_steps
        if outcome.verdict != "agree":
            print(f"{outcome.verdict}: {outcome.name}: {outcome.remark}", flush=True)
    print(", ".join(f"{verdicts[each]:,} {each}" for each in ("agree", "differ", "varies", "idle")))
    print(f"{steps:,} steps compared, about {shortcut_steps:,} of them taken by shortcuts")
    sys.exit(bool(verdicts["differ"]) or not verdicts["agree"])


if __name__ == "__main__":
    main()
