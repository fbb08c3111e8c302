"""Checking the options that choose what to trace, against each other and against the script."""

import ast
import builtins
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tracer.course import outlines
from tracer.course.folders import did_you_mean
from tracer.errors import TracerError
from tracer.files import read_file
from tracer.printable import printable
from tracer.recorder.run import MAX_SCRIPT_BYTES, check_script
from tracer.recorder.selection import MAX_SEED, Selection
from tracer.replay.flow import syntax
from tracer.trace.format import Recording
from tracer.trace.names import is_named_by

_MAX_CALL_CHARACTERS = 15_000
"""They reach the child in one environment variable, which Windows limits."""
_ALWAYS_KNOWN = {*vars(builtins), "__file__"}


def selection_of(
    calls: Iterable[str] = (),
    module: str = "",
    only: Iterable[str] = (),
    skip: Iterable[str] = (),
    random_seed: int | None = None,
) -> Selection:
    """From options as a user gives them. A text may hold several statements, or several names."""
    if random_seed is not None and not (type(random_seed) is int and 0 <= random_seed <= MAX_SEED):
        raise TracerError(f"--random-seed {random_seed}: give a number from 0 to {MAX_SEED:,}")
    statements = tuple(statement for call in calls for statement in statements_of(call))
    if len("".join(statements).encode()) > _MAX_CALL_CHARACTERS:
        raise TracerError("--call: the calls are too long; put their data in the file")
    return Selection(statements, module, _names(only), _names(skip), random_seed)


def _names(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(name.removesuffix("()") for name in " ".join(texts).replace(",", " ").split())


def statements_of(call: str) -> list[str]:
    text = call.strip().removeprefix(">>> ").replace("\r\n", "\n").replace("\r", "\n")
    label = f"--call '{printable(' '.join(text.split())[:60])}'"
    try:
        tree = syntax.parse(text)
        compile(tree, "", "exec", dont_inherit=True)  # `return` parses, for one.
    except syntax.UNPARSABLE as error:
        cause = getattr(error, "msg", "Python cannot read it")
        raise TracerError(f"{label}: {cause}") from None
    if not tree.body or any(_is_constant(each) for each in tree.body):
        raise TracerError(f"{label}: there is nothing to run; write a call, such as 'f(3)'")
    if any(getattr(each, "decorator_list", None) for each in tree.body):
        raise TracerError(f"{label}: a definition with a decorator belongs in the file")
    return [ast.get_source_segment(text, each) or "" for each in tree.body]


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def over(given: Selection, declared: Selection) -> Selection:
    """Each option that is given replaces a lesson's own."""
    seed = declared.random_seed if given.random_seed is None else given.random_seed
    return Selection(
        given.calls or declared.calls,
        given.module or declared.module,
        given.only or declared.only,
        given.skip or declared.skip,
        seed,
    )


def refuse_for_saved(trace: Path, selection: Selection) -> None:
    options = ("--call", "-m", "--only", "--skip", "--random-seed")
    for option, value, default in zip(options, selection, Selection(), strict=True):
        if value != default:
            raise TracerError(f"{trace}: {option} needs a script to run, and this is a saved trace")


def check_before_run(script: Path, selection: Selection) -> None:
    """Refuse the names that are surely unknown. Imported functions are known only afterwards."""
    if not (selection.calls or selection.only or selection.skip) or not script.is_file():
        return
    check_script(script)
    tree = syntax.parse(read_file(script, MAX_SCRIPT_BYTES))
    calls = syntax.parse("\n".join(selection.calls))
    if not (outlines.may_bind_other_names(tree) or outlines.may_bind_other_names(calls)):
        defined = outlines.global_names(tree)
        for name in outlines.free_names(calls):
            if name not in defined and name not in _ALWAYS_KNOWN:
                hint = did_you_mean(name, sorted(defined))
                raise TracerError(f"--call: {script.name} defines no {name}{hint}")
    imported = outlines.imported_packages(tree) | outlines.imported_packages(calls)
    if not any(_may_be_own(name, script) for name in imported):
        _check_functions([tree, calls], script, selection)


def _may_be_own(package: str, script: Path) -> bool:
    is_beside = any((script.parent / name).exists() for name in (package, f"{package}.py"))
    return is_beside or package not in sys.stdlib_module_names


def check_after_run(script: Path, selection: Selection, recording: Recording) -> None:
    trees = []
    for file in recording.files if selection.only or selection.skip else ():
        with suppress(*syntax.UNPARSABLE):
            trees.append(syntax.parse(file.source))
    _check_functions(trees, script, selection)


def _check_functions(trees: list[ast.Module], script: Path, selection: Selection) -> None:
    defined = [name for tree in trees for name in outlines.defined_names(tree)]
    for option, names in (("--only", selection.only), ("--skip", selection.skip)):
        for name in names:
            if not any(is_named_by(each, [name]) for each in defined):
                choices = defined if "." in name else [each.rpartition(".")[2] for each in defined]
                raise TracerError(
                    f"{option} {name}: {script.name} has no function or class of this name"
                    + did_you_mean(name, choices)
                )


def for_library(library: Path, selection: Selection) -> Selection:
    """The NumPy version is traced whole, and gets the calls if it has what they call."""
    calls = selection.calls if selection.calls and _has_callee(library, selection) else ()
    return Selection(calls, random_seed=selection.random_seed)


def _has_callee(library: Path, selection: Selection) -> bool:
    try:
        theirs = outlines.global_names(syntax.parse(read_file(library, MAX_SCRIPT_BYTES)))
    except syntax.UNPARSABLE:
        return False
    calls = syntax.parse("\n".join(selection.calls))
    free = set(outlines.free_names(calls))
    callees = {
        getattr(each.func, "id", "") for each in ast.walk(calls) if isinstance(each, ast.Call)
    }
    return not theirs.isdisjoint((callees & free) - _ALWAYS_KNOWN or free)
