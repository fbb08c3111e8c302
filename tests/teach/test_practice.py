import re

import pytest

import tracer
from tests.viewer.driving import check_snapshot, drive
from tracer.teach.quiz.questions import choose_questions
from tracer.teach.quiz.viewer import QuizViewer

SQUARES = """
    total = 0
    for n in (11, 12, 13, 14, 15):
        square = n * n
        total += square
    print(total)
"""
ANSWERS = ("144", "169", "196", "225", "265", "434", "630", "855")


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_the_sheet_holds_no_answer_and_the_key_holds_all(suffix, write, cli, tmp_path):
    assert (
        cli("worksheet", write(SQUARES), "-o", f"sheet.{suffix}", "--blanks", "100%").returncode
        == 0
    )
    sheet, key = (
        (tmp_path / f"{name}.{suffix}").read_text(encoding="utf-8")
        for name in ("sheet", "sheet-key")
    )
    assert "121" in sheet
    assert not any(re.search(rf"\b{answer}\b", sheet) for answer in ANSWERS)
    assert all(answer in key for answer in ANSWERS)


def test_seeds_columns_and_shares(write, cli, tmp_path):
    def sheet(*options):
        cli("worksheet", write(SQUARES), "-o", "sheet.md", *options)
        return (
            (tmp_path / "sheet.md")
            .read_text(encoding="utf-8")
            .partition("| pass")[2]
            .partition("*Variant")[0]
        )

    assert sheet("--seed", 1) == sheet("--seed", 1) != sheet("--seed", 2)
    narrow = sheet("--columns", "total", "--blanks", 0.5)
    assert narrow.startswith(" | total |")
    assert narrow.count("| \\_") == 2


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("[a, a + 1]", ["[1,2]", "(1, 2)", "[1.0, 2]"], ["[1, 2, 3]", "[a, 2]", "", "[1, 1 + 1]"]),
        ("a / 3", ["0.3333", ".33333333"], ["0.33", "0.3334", "1/3"]),
        ("a / 4", ["0.25", ".250"], ["0.3", "0.2501"]),
        ("'ab' * a", ["ab", "'ab'", '"ab"'], ["AB", "__import__('os').abort()"]),
        ("{a: [a]}", ["{1:[1]}"], ["{1: 1}", "(" * 5000]),
    ],
)
def test_answers_are_compared_as_values(code, right, wrong, record):
    [question] = choose_questions(record(f"a = 1\nb = {code}\n")._replay.run, 5, seed=0)
    assert [answer for answer in right + wrong if question.accepts(answer)] == right


def test_the_quiz_over_plain_streams(write, cli):
    script = write("xs, i = [4, 7], 1\nlast = xs[i] - xs[i - 1]\ndouble = last * 2\n")
    printed = cli("quiz", script, stdin="4\n6\n").stdout
    assert "✗ Not quite: last is 3.\n  last = 7 - 4\n  as xs[i] = 7, xs[i - 1] = 4" in printed
    assert "✓ Right: double is 6." in printed
    assert printed.endswith("Score: 1 of 2\n")
    assert cli("quiz", script).stdout.endswith("Score: 0 of 2 (2 not answered)\n")


def test_the_quiz_in_the_viewer():
    replay = tracer.record("dot-product")._replay
    first, second = questions = choose_questions(replay.run, 2, seed=0)
    check_snapshot("quiz", drive(QuizViewer(replay, questions), "0", "enter"))
    screen = drive(
        QuizViewer(replay, questions), *first.shown, "enter", "enter", "0", "enter", "enter"
    )
    assert "Score: 1 of 2" in screen
    assert f"step {second.step} of" in screen
