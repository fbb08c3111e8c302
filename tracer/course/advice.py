"""Telling a user why a trace shows nothing of the script's functions, and what to try."""

import ast
import os
import shlex
from collections.abc import Iterator

from tracer.course import outlines
from tracer.replay.cards.selected import outermost_calls
from tracer.replay.flow import syntax
from tracer.replay.flow.chosen import has_chosen_calls
from tracer.replay.replay import Replay

_LONGEST_SUGGESTION = 200
_MOST_EXAMPLES = 4
_EXAMPLE_ARGUMENTS = {
    "int": "5", "float": "2.5", "bool": "True", "str": "'level'", "bytes": "b'level'",
    "list": "[5, 2, 9]", "list[int]": "[5, 2, 9]", "list[float]": "[5.0, 2.5, 9.0]",
    "list[str]": "['pear', 'fig']", "list[list[int]]": "[[1, 2], [3, 4]]",
}  # fmt: skip


def advice_on(replay: Replay) -> str:
    """A line for a run that has little to show; empty for any other."""
    document, history = replay.document, replay.history
    if document.only and not outermost_calls(history):
        return (
            f"--only {', '.join(document.only)}: no such call was made, so the top level is shown"
        )
    return only_defines(replay)


def only_defines(replay: Replay) -> str:
    """If the script called none of its functions and did nothing else, a line with a `--call`."""
    document, history = replay.document, replay.history
    if document.end.reason != "finished" or document.only or has_chosen_calls(history):
        return ""
    recording = history.recording
    ran = (each for each in recording.functions if each.kind not in ("module", "class"))
    if history.outputs or any(recording.statements[each.statement].file == 0 for each in ran):
        return ""
    try:
        tree = syntax.parse(recording.files[0].source)
    except syntax.UNPARSABLE:
        return ""
    if (
        _computes(tree)
        or not all(map(_is_definition, tree.body))
        or not (calls := suggested_calls(tree))
    ):
        return ""
    options = " ".join(f"--call {_quoted(call)}" for call in calls)
    advice = f"{replay.run.sources[0].name} only defines things. To trace a call, add {options}"
    mentioned = outlines.free_names(syntax.parse("\n".join(calls)))
    blanks = [
        name for name in mentioned if name.isupper() and name not in outlines.global_names(tree)
    ]
    return f"{advice} with your own {', '.join(blanks)}" if blanks else advice


def _computes(tree: ast.Module) -> bool:
    """Whether the top level works on variables of its own. Constants, in capitals, do not count."""
    assignments = [each for each in tree.body if isinstance(each, ast.Assign | ast.AnnAssign)]
    nodes = (node for each in assignments for node in ast.walk(each))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    assigned = {
        target.id
        for each in assignments
        for target in (each.targets if isinstance(each, ast.Assign) else [each.target])
        if isinstance(target, ast.Name)
    }
    return any(name.islower() for name in read & assigned)


def _is_definition(statement: ast.stmt) -> bool:
    """A guard for `__main__`, or a `try` around imports, counts if all that is in it does."""
    if isinstance(statement, ast.Expr):
        is_test = ast.unparse(statement.value).startswith(("doctest.testmod(", "testmod("))
        return is_test or isinstance(statement.value, ast.Constant)
    if isinstance(statement, ast.If | ast.Try):
        handled = [each for handler in getattr(statement, "handlers", ()) for each in handler.body]
        return all(map(_is_definition, (*statement.body, *statement.orelse, *handled)))
    return not isinstance(statement, ast.For | ast.While | ast.With | ast.Match | ast.AugAssign)


def suggested_calls(tree: ast.Module) -> list[str]:
    """From the first doctest that calls something of the file's; failing that, a signature."""
    definitions = [each for each in tree.body if isinstance(each, syntax.Definition)]
    public_first = sorted(definitions, key=lambda each: each.name.startswith("_"))
    names = {each.name for each in definitions}
    for owner in (*public_first, tree):
        for calls in _doctests_in(owner, names):
            if len("".join(calls)) <= _LONGEST_SUGGESTION:
                return calls
    functions_first = sorted(public_first, key=lambda each: isinstance(each, ast.ClassDef))
    return [_from_signature(each) for each in functions_first[:1]]


def _doctests_in(owner: syntax.Definition | ast.Module, names: set[str]) -> Iterator[list[str]]:
    """For each docstring, its examples up to the first that shows a value made by the file."""
    import doctest

    members = owner.body if isinstance(owner, ast.ClassDef) else []
    for node in (owner, *(each for each in members if isinstance(each, syntax.Definition))):
        try:
            examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
            calls: list[str] = []
            for example in [each for each in examples if not each.exc_msg][:_MOST_EXAMPLES]:
                calls.append(ast.unparse(syntax.parse(example.source)))
                mentioned = outlines.free_names(syntax.parse("\n".join(calls)))
                if example.want and not names.isdisjoint(mentioned):
                    if not any("\n" in call for call in calls):
                        yield calls
                    break
        except syntax.UNPARSABLE:
            continue


def _from_signature(definition: syntax.Definition) -> str:
    """A parameter with no telling annotation is left as its name in capitals, to be filled in."""
    function, skipped = definition, 0
    if isinstance(function, ast.ClassDef):
        makers = (each for each in function.body if getattr(each, "name", "") == "__init__")
        maker = next(makers, None)
        if not isinstance(maker, ast.FunctionDef):
            return f"{definition.name}()"
        function, skipped = maker, 1
    parameters = function.args
    positional = [*parameters.posonlyargs, *parameters.args]
    required = positional[skipped : len(positional) - len(parameters.defaults)]
    keywords = zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)
    arguments = [_example_for(each) for each in required]
    arguments += [f"{each.arg}={_example_for(each)}" for each, default in keywords if not default]
    return f"{definition.name}({', '.join(arguments)})"


def _example_for(parameter: ast.arg) -> str:
    annotation = ast.unparse(parameter.annotation).lower() if parameter.annotation else ""
    return _EXAMPLE_ARGUMENTS.get(annotation, parameter.arg.upper())


def _quoted(call: str) -> str:
    """For the user's shell. Windows has only double quotes."""
    if os.name == "nt" or ("'" in call and not set('"$`\\!') & set(call)):
        return '"' + call.replace('"', '\\"') + '"'
    return shlex.quote(call)
