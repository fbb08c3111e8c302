import pytest

import tracer
from tracer.replay.comparison.results import first_mismatch, result_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[2.0, 3]", "[np.float64(2.0), np.int64(3)]"),
        ("0.3", "0.30000000000000004"),
        ("[[1, -2], [3, 4]]", "[[ 1 -2] [ 3  4]]"),
        ("(1.0, nan)", "array([ 1., nan])"),
        ("{'a': True, 'b': 1}", "{'b': 1, 'a': np.True_}"),
        ("mean 2.5 of 4", "mean 2.5000000001 of 4"),
    ],
)
def test_results_that_match(one, other):
    assert first_mismatch(one, other) is None


@pytest.mark.parametrize(
    ("one", "other", "mismatch"),
    [
        ("[[1, 2], [3, 4]]", "[[1, 2], [3, 5]]", ("[1][1]", "4", "5")),
        ("[1]", "[1, 2]", ("[1]", "nothing", "2")),
        ("100000000", "100000001", ("", "100000000", "100000001")),
        ("n is 100000000", "n is 100000001", ("", "n is 100000000", "n is 100000001")),
        ("'a b'", "'a  b'", ("", "'a b'", "'a  b'")),
        ("__import__('os')", "no", ("", "__import__('os')", "no")),
    ],
)
def test_a_mismatch_names_the_first_element(one, other, mismatch):
    assert first_mismatch(one, other) == mismatch


def test_which_line_is_the_result():
    assert result_of("RESULT: 1\nRESULT: [[1]\n [2]]\nbye\n") == "[[1]  [2]]"
    assert result_of("one\ntwo\n\n") == "two"


@pytest.mark.parametrize(
    ("library", "match", "words"),
    [
        ("print('RESULT:', [1, 2.0])", True, "match"),
        ("print('RESULT:', [1, 3])", False, "RESULT[1] is 2 by hand and 3 with NumPy"),
        ("import missing", None, "ModuleNotFoundError"),
        ("x = (", None, "library.py, line 1: SyntaxError"),
    ],
)
def test_the_verdict(library, match, words, write, cli):
    naive, library = write("print('RESULT:', [1, 2])"), write(library, "library.py")
    side = tracer.record(naive, library=library).library
    assert side.match is match
    assert words in side.verdict
    printed = cli("replay", naive, "--library", library)
    assert "stdout ← RESULT: [1, 2]" in printed.stdout
    assert (printed.returncode, "With NumPy" in printed.stdout) == (0, True)


def test_the_numpy_version_gets_the_same_input(write, cli):
    script = write("print('RESULT:', input())")
    assert "The results match" in cli("replay", script, "--library", script, stdin="7\n").stdout


@pytest.mark.parametrize(
    ("array", "expected"), [("[1, 4, 9]", ["d[1]"]), ("[1, 4, 8]", []), ("[1, 4]", [])]
)
def test_an_array_is_linked_only_if_the_values_agree(array, expected, write):
    naive = write("for n in (1, 2, 3):\n    d = n * n\n")
    replay = tracer.record(
        naive, write(f"import numpy as np\nd = np.array({array})\n", "library.py")
    )._replay
    assert (
        replay.show(replay.cards[2], 80).links == []
    )  # `d` has yet to get its value in this pass.
    assert [link.element for link in replay.show(replay.cards[3], 80).links] == expected
    assert all(
        (link.line, link.text(80)) == (2, "[1, ‹4›, 9]")
        for link in replay.show(replay.cards[3], 80).links
    )


@pytest.mark.parametrize(
    ("lines", "is_computed"),
    [
        ("d = np.array([1, 4, 9])", False),
        ("typed = [1, 4, 9]\nd = np.array(typed)", False),
        ("d = [1, 4, 9]\nd = np.asarray(d)", False),
        ("n = np.array([1, 2, 3])\nd = n * n", True),
    ],
)
def test_an_array_that_is_typed_in_is_not_said_to_be_computed(lines, is_computed, write, cli):
    naive = write("for n in (1, 2, 3):\n    d = n * n\n")
    printed = cli("replay", naive, "--library", write(f"import numpy as np\n{lines}", "library.py"))
    assert "d[1] of [1, ‹4›, 9]" in printed.stdout
    assert ("NumPy computes every pass at once" in printed.stdout) is is_computed


def test_each_line_of_numpy_shows_what_it_made_and_is_linked_to_the_loop_that_builds_it(write, cli):
    naive = write(
        "counts, total = [0, 0], 0\nfor n in (0, 1, 1, 1):\n    counts[n] += 1\n    total += n\n"
    )
    library = write(
        """
        import numpy as np
        ns = np.array([0, 1, 1, 1])
        counts = np.bincount(ns)[:, None]
        total = ns.sum() + 1
        """,
        "library.py",
    )
    cards, _, side = cli(
        "replay", naive, "--library", library, "--fold", "always"
    ).stdout.partition("With NumPy")
    assert "↳ ns, shape (4,): [0, 1, 1, 1]" in side
    assert "↳ total: 4" in side
    assert "line 3: counts, shape (2, 1): [[1], [3]]" in cards
    assert "line 4" not in cards
