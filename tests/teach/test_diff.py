import csv
import io
import json
from pathlib import Path

import pytest

SUBMISSIONS = Path(__file__).with_name("submissions")
REFERENCE = """
    values = [0, 3, 1, 4]
    total = 0
    for i in range(len(values)):
        total += values[i]
    mean = total / len(values)
    print("RESULT:", mean)
"""


@pytest.fixture
def diff(write, cli):
    def diff(submission, reference=REFERENCE):
        done = cli("diff", write(reference, "reference.py"), write(submission), "--format", "json")
        [feedback] = json.loads(done.stdout)
        assert done.returncode == (feedback["verdict"] != "same")
        return feedback

    return diff


@pytest.mark.parametrize("exercise", ["means", "edit-distance"])
def test_a_class(exercise, cli):
    folder = SUBMISSIONS / exercise
    done = cli("diff", folder / "reference.py", folder, "--format", "csv", "--max-steps", 5000)
    rows = {Path(row["submission"]).name: row for row in csv.DictReader(io.StringIO(done.stdout))}
    expected = json.loads((folder / "expected.json").read_text())
    assert rows.keys() == expected.keys()
    for name, wanted in expected.items():
        assert rows[name]["verdict"] == wanted["verdict"], name
        assert "lines" not in wanted or int(rows[name]["line"]) in wanted["lines"], name


def test_the_report_shows_both_lines_and_the_sharing(cli):
    report = cli(
        "diff", SUBMISSIONS / "means/reference.py", SUBMISSIONS / "means/shared_row.py"
    ).stdout
    assert "pass 1 of the loop at line 5" in " ".join(report.split())
    assert "expected [[2.0, 0.0], [0.0, 0.0]]     │ found [[2.0, 0.0], [2.0, 0.0]]" in report
    assert "sums[0] is sums[1]" in report


@pytest.mark.parametrize(
    ("old", "new", "verdict", "line", "words"),
    [
        (
            "range(len(values))",
            "range(len(values) - 1)",
            "differs",
            3,
            "ends early, after 3 passes",
        ),
        ("range(len(values))", "range(len(values) + 1)", "error", 3, "ends late"),
        ("range(len(values))", "range(1, len(values))", "same", None, ""),
        ("total = 0", "total = 1", "differs", 2, "total becomes 1, where the reference has 0"),
        ('", mean)', '", total)', "differs", 6, "prints something else"),
        ("total = 0", "total = (", "error", 2, ""),
    ],
)
def test_one_edit(old, new, verdict, line, words, diff):
    feedback = diff(REFERENCE.replace(old, new))
    assert (feedback["verdict"], feedback["line"]) == (verdict, line)
    assert words in feedback["message"]


def test_a_harmless_shortcut_is_not_blamed_for_a_later_fault(diff):
    submission = REFERENCE.replace("range(len", "range(1, len").replace(
        "total / len", "total // 3 / len"
    )
    assert diff(submission)["line"] == 5


def test_other_ways_to_the_same_values(diff):
    assert (
        diff("data = [0, 3, 1, 4]\ntotal = sum(data)\nprint('RESULT:', total / 4)")["verdict"]
        == "same"
    )
    swapped = REFERENCE.replace("total", "swap").replace("mean", "total").replace("swap", "mean")
    assert diff(swapped)["verdict"] == "same"


@pytest.mark.parametrize(
    ("operator", "verdict", "line"), [("+=", "same", None), ("-=", "differs", 5)]
)
def test_a_while_in_place_of_a_for(operator, verdict, line, diff):
    feedback = diff(f"""
        values = [0, 3, 1, 4]
        total = 0
        i = 0
        while i < len(values):
            total {operator} values[i]
            i += 1
        print("RESULT:", total / len(values))
    """)
    assert (feedback["verdict"], feedback["line"]) == (verdict, line)


def test_a_rewrite_is_paired_by_its_values(diff):
    reference = (SUBMISSIONS / "means/reference.py").read_text()
    rewrite = "".join(reference.splitlines(keepends=True)[:2]) + (
        "t, n = [[0, 0], [0, 0]], [0, 0]\n"
        "for (x, y), g in zip(points, labels):\n"
        "    n[g] += 1\n"
        "    t[g][0] += x\n"
        "    t[g][1] += x\n"
        "print('RESULT:', [[a / k, b / k] for (a, b), k in zip(t, n)])\n"
    )
    feedback = diff(rewrite, reference)
    assert (feedback["line"], feedback["variable"], feedback["reference_variable"]) == (
        7,
        "t",
        "sums",
    )


def test_unrelated_programs_are_not_blamed(diff):
    feedback = diff(
        "words = 'a b'.split()\nwhile words:\n    word = words.pop()\nprint('RESULT:', word)"
    )
    assert (feedback["verdict"], feedback["line"]) == ("differs", None)
    assert "too little in common" in feedback["message"]


def test_each_submission_costs_only_its_own_row(write, cli, tmp_path):
    write(REFERENCE, "reference.py")
    write("import time\ntime.sleep(99)", "class/hangs.py")
    write("import os\nos.abort()", "class/crashes.py")
    write("open('litter.txt', 'w')\ninput()", "class/litters.py")
    for name in "ab":
        write(REFERENCE.replace("+=", "-="), f"class/{name}.py")
    report = cli("diff", "reference.py", "class", "--timeout", 2).stdout
    assert report.startswith("2 × differs")
    assert report.endswith("5 submissions: 2 differs, 2 error, 1 limit\n")
    assert not list(tmp_path.rglob("litter.txt"))


SQUARES = "for n in (1, 2, 3):\n    print(n, 'squared is', n * n)\nprint('done')\n"


@pytest.mark.parametrize(
    ("old", "new", "line", "summary"),
    [
        ("n * n", "n + n", 2, "line 1 of the output is '1 squared is 2', not '1 squared is 1'"),
        ("print(n,", "print('', n,", 2, "line 1 of the output is ' 1 squared is 1', not"),
        ("(1, 2, 3)", "(1, 2)", 1, "line 3 of the output is 'done', not '3 squared is 9'"),
        ("print('done')", "", None, "line 4 of the output, 'done', is missing"),
        (
            "'done')",
            "'done')\nprint('RESULT: done')",
            4,
            "line 5 of the output, 'RESULT: done', is extra",
        ),
    ],
)
def test_without_a_result_line_the_whole_output_counts(old, new, line, summary, diff):
    feedback = diff(SQUARES.replace(old, new), SQUARES)
    assert (feedback["verdict"], feedback["line"]) == ("differs", line)
    assert feedback["summary"].startswith(summary)


@pytest.mark.parametrize(
    ("printed", "expected", "verdict"),
    [
        ("mean 0.30000000000000004 \r\nend\n\n", "mean 0.3\nend", "same"),
        ("It is 100000001.\nend", "It is 100000000.\nend", "differs"),
        ("(1, 2)\nend", "[1, 2]\nend", "differs"),
        ("", "end", "differs"),
        ("working\nRESULT: 2.0", "RESULT: 2\nbye", "same"),
        ("2", "RESULT: 2", "differs"),
    ],
)
def test_what_counts_as_the_same_output(printed, expected, verdict, diff):
    assert diff(f"print({printed!r})", f"print({expected!r})")["verdict"] == verdict


def test_a_long_line_is_shown_where_it_differs(diff):
    summary = diff("print('x' * 500 + 'b')", "print('x' * 500 + 'a')")["summary"]
    assert "xb', not '…x" in summary


def test_a_wrong_value_is_blamed_before_the_line_that_prints_it(diff):
    reference = REFERENCE.replace('"RESULT:", mean)', 'mean)\n    print("done")')
    assert diff(reference.replace("total = 0", "total = 1"), reference)["line"] == 2


@pytest.mark.parametrize("reference", ["def double(n):\n    return n * 2", "", "print()"])
def test_a_reference_that_prints_nothing_gives_nothing_to_judge(reference, write, cli):
    done = cli("diff", write(reference, "reference.py"), write("def double(n):\n    return n + 2"))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "nothing to judge" in done.stderr


def test_a_result_straight_after_a_prompt(write, cli):
    reference = write("print('RESULT:', int(input('n? ')) * 2)", "reference.py")
    write("n = int(input('Number'))\nprint('RESULT:', n + n)")
    assert cli("diff", reference, "script.py", "--stdin", write("3\n", "in.txt")).returncode == 0
