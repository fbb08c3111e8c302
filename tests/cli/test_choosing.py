"""The options that choose what to trace, as commands, lessons and comparisons take them."""

import json
import shlex

import pytest

import tracer
from tracer.course.advice import suggested_calls
from tracer.replay.flow.syntax import parse

TOTAL = """
    def total(xs):
        so_far = 0
        for x in xs:
            so_far += x
        return so_far
"""
DRAW = "import random\nprint('RESULT:', random.random())"


def test_a_printout_has_the_loading_the_call_and_its_value(cli, write):
    write(TOTAL + "    SIZES = [1, 2]\n")
    shown = cli("replay", "script.py", "--call", "total([4, 5])").stdout
    for part in ("load script.py", "SIZES  [1, 2]", "so_far  4 → 9", "total([4, 5]) → 9"):
        assert part in shown
    assert "(result)" not in shown and "<function" not in shown


@pytest.mark.parametrize(
    "command",
    ["export --format md", "export --format html", "export --format csv", "export --format json",
     "worksheet -o sheet.md", "quiz"],
)  # fmt: skip
def test_every_command_takes_them(cli, write, tmp_path, command):
    write(TOTAL)
    options = "-m script --call total([40,2,7]) --only total --random-seed 1"
    done = cli(*command.split(), *options.split())
    written = "".join(each.read_text(encoding="utf-8") for each in tmp_path.glob("*.md"))
    assert (done.returncode, done.stderr) == (0, "") and "so_far" in done.stdout + written


def test_a_saved_trace_has_the_same_cards(record, tmp_path):
    trace = record(TOTAL, call=["n = 2", "total([n])"], only="total")
    trace.save(tmp_path / "trace.json")
    titles = [card.title for card in tracer.load(tmp_path / "trace.json").cards()]
    assert titles == [card.title for card in trace.cards()]
    assert (titles[0], titles[-1]) == ("call total(xs=[2])", "total([n]) → 2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("script.py --call 'total([1'", "--call 'total([1': '[' was never closed"),
        ("script.py --call 'return 1'", "'return' outside function"),
        ("script.py --call ''", "there is nothing to run"),
        ("script.py --call 'totl([1])'", "script.py defines no totl; did you mean total?"),
        ("script.py --only totl", "no function or class of this name; did you mean total?"),
        ("user.py --skip totl", "no function or class of this name; did you mean total?"),
        ("script.py --random-seed -1", "give a number from 0 to 4,294,967,295"),
        ("-m scrpt", "-m scrpt: no such module; did you mean script?"),
        ("-m script.py", "this is a file"),
        ("-m shop.tll", "no such module; did you mean shop.till?"),
        ("-m shop", "this package has no __main__.py"),
        ("-m json --call 'loads(1)'", "--call needs a source file under the working directory"),
        ("script.py -m script", "-m stands in place of TARGET"),
        ("", "Missing argument 'TARGET'"),
        ("old.json --call 'total([1])'", "--call needs a script to run, and this is a saved trace"),
        ("old.json --random-seed 0", "--random-seed needs a script to run"),
    ],
)
def test_bad_input_gets_one_line(cli, write, arguments, message):
    write(TOTAL)
    write("from script import total", "user.py")
    write("", "shop/till.py")
    write("{}", "old.json")
    done = cli("replay", *shlex.split(arguments))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("library", "match", "verdict"),
    [
        ("import numpy as np\ndef total(xs): return np.sum(xs)", True, "gives np.int64(9)"),
        ("def total(xs): return 8\nprint('RESULT: 9')", False, "total([4, 5]) is 9 by hand and 8"),
        ("print('RESULT: 9.0')", True, "The results match."),
        ("def other(): pass", None, "did not get the call, and printed nothing"),
        ("def total(xs): return iter(xs)", None, "does not hold all of <list_iterator>"),
    ],
)
def test_the_value_is_the_result(record, write, library, match, verdict):
    side = record(TOTAL, library=write(library, "fast.py"), call="total([4, 5])").library
    assert side.match is match and verdict in side.verdict


@pytest.mark.parametrize("seed", [None, 5])
def test_programs_that_are_compared_get_one_seed(record, write, cli, seed):
    assert record(DRAW, library=write(DRAW, "fast.py"), random_seed=seed).library.match
    option = ("--random-seed", seed) if seed else ()
    assert cli("diff", "script.py", "fast.py", *option).returncode == 0


def test_a_saved_trace_keeps_its_seed_for_a_later_comparison(record, write, cli, tmp_path):
    record(DRAW, random_seed=5).save(tmp_path / "trace.json")
    assert tracer.record(tmp_path / "trace.json", write(DRAW, "fast.py")).library.match
    assert cli("diff", "trace.json", "fast.py", "trace.json").returncode == 0


def test_diff_never_runs_the_calls_of_a_saved_trace(record, cli, tmp_path):
    record(TOTAL, call="total([1])").save(tmp_path / "trace.json")
    assert cli("diff", "trace.json", "trace.json").returncode == 0
    for arguments in ("trace.json script.py", "script.py trace.json --call total([1])"):
        done = cli("diff", *arguments.split())
        assert done.returncode == 2 and "saved trace" in done.stderr


def test_diff_compares_a_calls_value_and_type(cli, write):
    write(TOTAL)
    write("def total(xs):\n    print('hello')\n    return sum(xs)", "class/a.py")
    write(TOTAL.replace("+=", "-="), "class/b.py")
    write("def total(xs):\n    return float(sum(xs))", "class/c.py")
    write("def summed(xs):\n    return sum(xs)", "class/d.py")
    done = cli("diff", "script.py", "class", "--call", "total([4, 5])", "--format", "json")
    rows = json.loads(done.stdout)
    assert [(row["verdict"], row["summary"][:43]) for row in rows] == [
        ("same", "the same result"),
        ("differs", "total([4, 5]) is -9, not 9"),
        ("differs", "total([4, 5]) is of type float, not int"),
        ("error", "NameError: name 'total' is not defined"),
    ]
    assert (rows[1]["line"], rows[1]["variable"]) == (4, "so_far")


@pytest.mark.parametrize("body", ["pass", "yield 1"])
def test_diff_needs_a_value_that_it_can_see(cli, write, body):
    write(f"def f(): {body}")
    done = cli("diff", "script.py", "script.py", "--call", "f()")
    assert done.returncode == 2 and "nothing to judge" in done.stderr


def test_front_matter_chooses_for_check_and_diff(cli, write):
    write(TOTAL + "    def unused(): pass\n", "course/one/sum/naive.py")
    write("def total(xs): return sum(xs)", "course/one/sum/library.py")
    front = "call: total([4, 5])\nskip: unused\nrandom-seed: 3"
    folder = write(f"---\n{front}\n---\n# Sum", "course/one/sum/lesson.md").parent
    assert cli("check", "course").stdout == "1 lesson: 1 passed, 0 failed\n"
    assert tracer.record(folder).cards()[-1].title == "total([4, 5]) → 9"
    assert tracer.record(folder, call="total([1])").cards()[-1].title == "total([1]) → 1"
    write("def total(xs): return 0", "wrong.py")
    assert "total([4, 5]) is 0, not 9" in cli("diff", folder, "wrong.py").stdout
    write("---\ncall: total([4\n---\n# Sum", "course/one/sum/lesson.md")
    assert "lesson.md: --call 'total([4': '[' was never closed" in cli("check", "course").stdout


def test_front_matter_may_name_a_module_in_the_lessons_folder(write):
    write(TOTAL, "sum/naive.py")
    write("from naive import total\nprint(total([1, 2]))", "sum/demo/__main__.py")
    trace = tracer.record(write("---\nmodule: demo\n---\n", "sum/lesson.md").parent)
    assert trace.output == "3\n" and "../naive.py" in {step.file for step in trace.steps}


@pytest.mark.parametrize(
    ("ending", "is_advised"),
    [
        ("", True),
        ("if __name__ == '__main__':\n    import doctest\n    doctest.testmod()", True),
        ("n = total([1])", False),
        ("print(1)", False),
        ("for n in range(2): pass", False),
    ],
)
def test_a_file_that_only_defines_things_says_so(cli, write, ending, is_advised):
    write(f"def total(xs: list[int]):\n    return sum(xs)\n{ending}")
    done = cli("replay", "script.py")
    advice = "script.py only defines things. To trace a call, add --call 'total([5, 2, 9])'"
    assert (done.returncode, advice in done.stderr.replace('"', "'")) == (0, is_advised)


def test_a_worksheet_of_definitions_is_refused_with_the_advice(cli, write):
    write(TOTAL)
    done = cli("worksheet", "script.py", "-o", "sheet.md")
    assert done.returncode == 2 and "total(XS)" in done.stderr and "with your own XS" in done.stderr


def test_only_says_if_no_such_call_was_made(cli, write):
    write(TOTAL)
    assert "no such call was made" in cli("replay", "script.py", "--only", "total").stderr


@pytest.mark.parametrize(
    ("source", "calls"),
    [
        ("def _a():\n '>>> _a()\\n1'\ndef b(n):\n '>>> b(\\n...  2)\\n4'", ["b(2)"]),
        (
            "def f(n):\n '>>> f(-1)\\nTraceback (most recent call last):\\nE\\n>>> f(1)\\n1'",
            ["f(1)"],
        ),
        (
            "class S:\n def top(s):\n  '>>> s = S()\\n>>> s.top()\\n1\\n>>> s\\n2'",
            ["s = S()", "s.top()"],
        ),
        ("def f(a: str, b, c=1, *, d: int, e=2): '>>> ((('", ["f('level', B, d=5)"]),
        ("class S:\n def __init__(self, size: int): pass", ["S(5)"]),
        ("x = 1", []),
    ],
)
def test_a_suggestion_comes_from_a_doctest_or_else_a_signature(source, calls):
    assert suggested_calls(parse(source)) == calls


def test_a_script_that_computes_is_not_said_only_to_define(write, cli):
    assert cli("replay", write("class A:\n    pass\nxs = [1, 2]\nn = len(xs)\n")).stderr == ""
