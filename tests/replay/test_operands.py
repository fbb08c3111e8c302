"""Operands are written into a statement only where they are certain."""

import ast
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracer
from tracer.replay.flow.operands import Operands

SETUP = """\
class Box:
    @property
    def twice(self):
        self.n += 1
        return 2 * self.n
class Odd(list):
    def __getitem__(self, index):
        return 99
def bump():
    global i
    i += 1
    return i
def double(n):
    return 2 * n
def grow(target):
    target.insert(0, 7)
    return 1
i, j, zero, low, word = 1, 2, 0, -3, "abc"
xs, grid, table, box, odd = [5, 6, 2, 1], [[1, 2], [3, 4]], {"a": 1, (1, 2): 3}, Box(), Odd([1])
box.n, alias = 4, xs
"""


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("if xs[i] == j: pass", "6 == 2"),
        ("d = (xs[0] - low) ** 2 + grid[i][i - 1]", "d = (5 - (-3)) ** 2 + 3"),
        ("d = xs[j]", "d = xs[2]"),
        ("xs[j] = xs[j - 1]", "xs[2] = xs[1]"),
        ("if (i <= j): pass", "1 <= 2"),
        ("d = (xs is alias) + j", "d = (xs is alias) + 2"),
        ("d = i", ""),
        ("grid[i][0] += table[i, j]", "grid[1][0] = 3 + 3"),
        ("xs += [i]", "xs += [1]"),
        ("xs[i], xs[j] = xs[j], xs[i]", "xs[1], xs[2] = (2, 6)"),
        ("i, xs[i] = j, low", "i, xs[i] = (2, -3)"),
        ("d = double(j) + double(low) * len(word)", "d = 4 + (-6) * 3"),
        ("xs.append(word[i] if i < j else word[j])", "xs.append('b' if 1 < 2 else word[j])"),
        ("if zero and xs[j]: pass", "0 and xs[j]"),
        ("d = j < i < low", "d = 2 < 1 < low"),
        ("d = i + bump() + j", "d = i + 2 + 2"),
        ("d = xs.pop() + alias[-1] + j", "d = xs.pop() + alias[-1] + 2"),
        ("d = box.twice + box.n + j", "d = box.twice + box.n + 2"),
        ("d = odd[zero] + j", "d = odd[0] + 2"),
        ("d = [i for i in xs] + [j]", "d = [i for i in xs] + [2]"),
        ("d = (i := 5) + i + j", "d = (i := 5) + i + 2"),
        ("d = j / zero", "d = 2 / 0"),
    ],
)
def test_a_statement_with_its_values(statement, expected, record):
    trace = record(SETUP + statement)
    cards = [card for card in trace.cards("never") if card.line == SETUP.count("\n") + 1]
    assert next(card for card in cards if card.statement.kind != "pass").operands == expected


def test_what_a_skipped_function_rebinds_is_not_written_in(record):
    trace = record(SETUP + "i = bump() + i + j\n", skip=["bump"])
    assert trace.cards()[-1].operands == "i = bump() + i + 2"


def test_an_unbound_local_does_not_get_the_globals_value(record):
    trace = record("n = 5\ndef count():\n    n += 1\ncount()\n")
    assert (trace.cards()[-1].line, trace.cards()[-1].operands) == (3, "")


def test_a_defaultdict_grows_as_it_is_read(record):
    trace = record("from collections import *\nd, k = defaultdict(int), 1\nn = d[k] + len(d)\n")
    assert trace.cards()[-1].operands == "n = d[1] + len(d)"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 0.999999999\nr = x < 1, int(x)", "r = (0.999999999 < 1, int(0.999999…))"),
        (
            "def f(n): return 7\ndef g(n): return 8\nf, g, k = g, f, 0\nr = f(k) - g(k)",
            "r = f(0) - g(0)",
        ),
        (
            """
            def outer(n, k):
                def bump():
                    nonlocal n
                    n += 1
                    return 1
                r = bump() + n + k
            outer(0, 5)
            """,
            "r = 1 + n + 5",
        ),
        (
            """
            class A:
                def __init__(self):
                    self.__p = 1
            class B(A):
                def __init__(self):
                    super().__init__()
                    self.__p = 7
                    r = self.__p + 0
            B()
            """,
            "r = 7 + 0",
        ),
    ],
)
def test_no_operand_is_taken_for_another(source, expected, record):
    assert [
        card.operands for card in record(source).cards("never") if card.operands[:3] == "r ="
    ] == [expected]


ATOMS = (
    "i j zero low 1 box.n box.twice bump() xs.pop() grow(alias) len(xs) (i:=2) xs[<E>] alias[-1] "
    "grid[<E>][<E>] odd[<E>] double(<E>) max(<E>,<E>) (<E>+<E>) (<E>~and~<E>) (<E>~or~<E>) "
    "(<E><<E><<E>) (<E>~if~<E>~else~<E>) (not~<E>) sum(i~for~i~in~xs)"
).split()


@st.composite
def expressions(draw, depth=0):
    atom = draw(st.sampled_from([each for each in ATOMS if depth < 2 or "<E>" not in each]))
    return re.sub("<E>", lambda _: draw(expressions(depth + 1)), atom).replace("~", " ")


def really_evaluated(statement):
    """What each part of the statement came to, each time that Python evaluated it."""
    seen = defaultdict(list)

    class Watching(ast.NodeTransformer):
        def visit(self, node):
            text = ast.unparse(node) if isinstance(node, ast.expr) else ""
            is_read = isinstance(node, ast.Call) or isinstance(getattr(node, "ctx", 0), ast.Load)
            if not isinstance(node, ast.GeneratorExp):
                self.generic_visit(node)
            watch = ast.Name("_watch", ast.Load())
            return ast.Call(watch, [ast.Constant(text), node], []) if is_read else node

    def watch(text, value):
        seen[text].append(repr(value))
        return value

    names = {"_watch": watch}
    exec(SETUP, names)
    try:
        exec(ast.unparse(Watching().visit(ast.parse(statement))), names)
    except IndexError:
        return None
    return seen


@settings(max_examples=4 * settings().max_examples)
@given(expressions(), expressions(), st.sampled_from(["d = {} + {}", "if {} or {}: d = 0"]))
def test_every_operand_was_evaluated_and_had_that_value(one, other, form):
    statement = form.format(one, other)
    if (seen := really_evaluated(statement)) is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.py")
        script.write_text(SETUP + statement, encoding="utf-8")
        trace = tracer.record(script)
    step = next(at for at, each in enumerate(trace.steps, 1) if each.line > SETUP.count("\n"))
    for written, text in Operands(trace._replay.run, step).values.items():
        assert text in seen[written] if written.endswith(")") else set(seen[written]) == {text}
