"""Comparing two programs' results as values."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from tracer.printable import printable
from tracer.replay.text.phrases import clip

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-8

MARK = "RESULT:"

_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_MISSING_COMMA = re.compile(r"('[^']*'|\"[^\"]*\")|(?<=[\w.\])'])\s+(?=[-\w.\[('])")
_NAMES = {"nan": math.nan, "inf": math.inf, "True_": True, "False_": False}
_WRAPPERS = re.compile(
    r"array|matrix|u?int\d*|float\d*|bool_?|str_|complex\d*|deque|Counter|OrderedDict"
)
_UNREADABLE = (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError)


class _Nothing:
    """Stands for an element that one side lacks."""

    def __repr__(self) -> str:
        return "nothing"


_NOTHING = _Nothing()


class Mismatch(NamedTuple):
    """Where two results first differ, such as `[1][0]`, and what each has there."""

    place: str
    first: str
    second: str


def marked_result(output: str) -> str | None:
    """What follows the last `RESULT:` that begins a line."""
    lines = output.strip().splitlines()
    for index in reversed(range(len(lines))):
        if lines[index].lstrip().startswith(MARK):
            result = lines[index].lstrip().removeprefix(MARK)
            # NumPy prints a matrix over several lines.
            for line in lines[index + 1 :]:
                if result.strip() and result.count("[") <= result.count("]"):
                    break
                result += " " + line
            return result.strip()
    return None


def result_of(output: str) -> str | None:
    """A lesson's result: the marked one, or else the last line; None if there is no output."""
    if (result := marked_result(output)) is not None:
        return result
    lines = output.strip().splitlines()
    return lines[-1].strip() if lines else None


def parse_value(text: str) -> object:
    """A literal, read and never run. NumPy's wrappers are taken off. Raises ValueError."""
    spaced = _MISSING_COMMA.sub(lambda found: found[1] or ", ", text.strip())
    # `[1 -2]` is a printed array, not a subtraction, so the form with commas comes first.
    for candidate in (spaced, text.strip()):
        try:
            with warnings.catch_warnings(action="ignore"):
                return _value(ast.parse(candidate, mode="eval").body)
        except _UNREADABLE:
            continue
    raise ValueError(f"not a value: {text}")


def _value(node: ast.AST) -> Any:
    if isinstance(node, ast.List):
        return [_value(item) for item in node.elts]
    if isinstance(node, ast.Tuple):
        return tuple(_value(item) for item in node.elts)
    if isinstance(node, ast.Set):
        return {_value(item) for item in node.elts}
    if isinstance(node, ast.Dict):
        return {_value(key): _value(item) for key, item in zip(node.keys, node.values, strict=True)}  # type: ignore[arg-type]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -_value(node.operand)
    if _name(node) in _NAMES:
        return _NAMES[_name(node)]
    if isinstance(node, ast.Call) and len(node.args) == 1 and _WRAPPERS.fullmatch(_name(node.func)):
        return _value(node.args[0])
    return ast.literal_eval(node)


def _name(node: ast.AST) -> str:
    """`inf` of `inf` and of `np.inf`."""
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def close(one: object, other: object) -> bool:
    """Integers are compared exactly, floats within the tolerance."""
    numbers = (int, float)
    if not (isinstance(one, numbers) and isinstance(other, numbers)):
        return bool(one == other)
    if one == other or (one != one and other != other):
        return True
    try:
        inexact = isinstance(one, float) or isinstance(other, float)
        return inexact and math.isclose(
            one, other, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE
        )
    except OverflowError:
        return False


def mismatches(one: object, other: object, place: str = "") -> Iterator[tuple[str, object, object]]:
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        for index in range(max(len(one), len(other))):
            ours, theirs = (each[index] if index < len(each) else _NOTHING for each in (one, other))
            yield from mismatches(ours, theirs, f"{place}[{index}]")
    elif isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            yield from mismatches(
                one.get(key, _NOTHING), other.get(key, _NOTHING), f"{place}[{key!r}]"
            )
    elif not close(one, other):
        yield place, one, other


def reads_alike(one: str, other: str, spacing_counts: bool = True) -> bool:
    """Whether two texts are the same, but for floats that are close."""
    if one == other:
        return True
    ours, theirs = (_NUMBER.split(_NUMPY_SCALAR.sub(r"\1", text)) for text in (one, other))
    if len(ours) != len(theirs) or not all(map(_numbers_agree, ours[1::2], theirs[1::2])):
        return False
    if spacing_counts:
        return ours[::2] == theirs[::2]
    return [words.split() for words in ours[::2]] == [words.split() for words in theirs[::2]]


def _numbers_agree(one: str, other: str) -> bool:
    if one == other:
        return True
    # A sentence's full stop does not make a float of the integer before it.
    are_integers = all(each.strip("-").removesuffix(".").isdigit() for each in (one, other))
    if are_integers:
        return one.removesuffix(".") == other.removesuffix(".")
    return math.isfinite(float(one)) and close(float(one), float(other))


def first_mismatch(one: str, other: str) -> Mismatch | None:
    if one == other:
        return None
    try:
        found = next(mismatches(parse_value(one), parse_value(other)), None)
    except ValueError:
        if reads_alike(one, other, spacing_counts=False):
            return None
        return Mismatch("", *(clip(printable(text), 60) for text in (one, other)))
    return (
        Mismatch(printable(found[0]), *(clip(repr(each), 60) for each in found[1:]))
        if found
        else None
    )
