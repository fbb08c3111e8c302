import pytest

import tracer
from tests.samples import REVERSAL
from tracer.replay.cards.fitting import fit
from tracer.replay.cards.folding import children
from tracer.replay.cards.state import sharing_at
from tracer.replay.changes.wording import brief, sentence

LOOP = "total = 0\nfor n in range({passes}):\n    total += n\n    total += 10\nprint(total)\n"


def titles(cards):
    return [card.title for card in cards]


def test_the_two_defining_lessons():
    assign, update = tracer.record("assign-to-centroids"), tracer.record("update-centroids")
    assert (len(assign.cards()), len(update.cards())) == (30, 12)
    repeat = assign.cards()[9]
    assert repeat.title.startswith("d0 = (point[0] - c0[0]) ** 2")
    assert [sentence(change) for change in repeat.values] == ["d0 stays 1"]
    table = update.cards()[5].table
    assert table.columns == ["pass", "i", "c", "sums", "counts"]
    assert table.rows[1] == [
        "2",
        "0 → 1",
        "—",
        "[[1.0, 2.0], [0.0, 0.0]] → [[3.0, 2.0], [0.0, 0.0]] → [[3.0, 3.0], [0.0, 0.0]]",
        "[1, 0] → [2, 0]",
    ]


@pytest.mark.parametrize(
    ("passes", "fold", "kinds"),
    [
        (12, "auto", ["step"] * 39),
        (13, "auto", ["step", "loop", "step", "step"]),
        (13, "never", ["step"] * 42),
        (3, "always", ["step", "pass", "pass", "pass", "step", "step"]),
        (4, "always", ["step", "loop", "step", "step"]),
    ],
)
def test_the_folding_rule(passes, fold, kinds, record):
    assert [card.kind for card in record(LOOP.format(passes=passes)).cards(fold)] == kinds


def test_a_cell_holds_up_to_three_values(record):
    source = "x = 0\nfor n in range(4):\n    for _ in range(n):\n        x += 1\n"
    table = record(source).cards("always")[1].table
    column = table.columns.index("x")
    assert [row[column] for row in table.rows] == ["—", "0 → 1", "1 → 2 → 3", "3 → … → 6"]


def test_break_continue_and_else(record):
    trace = record("""
        n = 0
        while n < 9:
            n += 1
            if n == 2:
                continue
            if n == 5:
                break
        else:
            n = -1
        for m in range(4):
            pass
        else:
            n = 0
    """)
    cards = trace.cards("always")
    assert titles(cards) == ["n ← 0", "n ← 1", "m ← 0", "for m in range(4):", "n ← 0"]
    assert [[str(note) for note in row.notes()] for row in cards[1].table][1::3] == [
        ["n == 2: yes", "continue"],
        ["n == 2: no", "n == 5: yes", "break"],
    ]


def test_a_long_loop_shows_its_ends_and_its_rare_passes(record):
    table = record("for n in range(500):\n    if n == 321:\n        found = n\n").cards()[0].table
    assert table.telling_passes() == [0, 1, 2, 3, 4, 321, 498, 499]
    assert fit(table, table.telling_passes(), 80).gap_text(5) == "… 316 passes left out"
    assert len(table.rows) == 500


def test_shortening_never_hides_the_change(record):
    trace = record("""
        cells = [0] * 1000
        cells[500] = 7
        cells = cells[:900] + [3] + cells[901:]
        text = "a" * 300
        text = text[:150] + "b" + text[151:]
        near = 1.00000001
        near = 1.00000002
    """)
    briefs = [" ".join(brief(card.values[0], 34)) for card in trace.cards()]
    assert briefs[1:3] == ["[500] 0 → 7", "→ […, 3, 0, 0, 0, 0, 0, 0, 0, …]"]
    assert "aab" in briefs[4]
    assert briefs[6] == "1.00000001 → 1.00000002"


def test_a_change_shows_in_every_alias_and_sharing_is_spelled_out(record):
    trace = record("row = [0]\ngrid = [row] * 2\ngrid[1][0] = 5\n")
    assert trace.cards()[2].title == "grid ← [[5], [5]], row ← [5]"
    assert [(each.target, each.old, each.new) for each in trace.steps[2].changes] == [
        ("grid[1][0]", "0", "5")
    ]
    assert sharing_at(trace.cards()[2]) == ["row is grid[0] is grid[1]"]


def test_an_equal_replacement_is_no_change(record):
    assert record("rows = [[1]]\nrows[0] = [1]\n").cards()[1].title == "rows[0] = [1]"


def test_calls_stay_with_their_pass(record):
    trace = record("def square(n):\n    return n * n\nfor n in range(20):\n    last = square(n)\n")
    loop = trace.cards()[1]
    assert [str(note) for note in loop.table[3].notes()] == ["square(3) → 9"]
    inside = children(children(loop)[3])
    assert titles(inside) == ["n ← 3", "square(3) → 9", "last ← 9"]
    assert titles(children(inside[1])) == ["call square(n=3)", "square returns 9"]


def test_recursion_gets_a_tree(record):
    trace = record("def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(3)\n")
    assert trace.cards("always")[1].tree(80) == [
        "fib(3) → 2",
        "├─ fib(2) → 1",
        "│  ├─ fib(1) → 1",
        "│  └─ fib(0) → 0",
        "└─ fib(1) → 1",
    ]


@pytest.mark.parametrize("passes", [3, 50])
def test_the_exception_is_the_last_card(passes, record):
    trace = record(f"for n in range({passes}, -1, -1):\n    share = 1 // n\n")
    assert trace.cards()[-1].title.startswith("ZeroDivisionError: ")
    assert trace.cards()[-1].line == 2


@pytest.mark.parametrize("target", ["kmeans", "merge-sort", "floyd-warshall", "gini-split", None])
def test_opening_every_card_reaches_every_step_once(target, record):
    def steps(card):
        return (
            [card.first]
            if card.kind == "step"
            else [step for each in children(card) for step in steps(each)]
        )

    trace = tracer.record(target) if target else record(REVERSAL)
    assert [step for card in trace.cards() for step in steps(card)] == list(
        range(1, len(trace.steps) + 1)
    )


def test_notes_narrate_their_lines(record):
    cards = record("a = '# note: no'  # note: First.\n# Note: Second.\nb = 2\n").cards()
    assert [card.note for card in cards] == ["First.", "Second."]


@pytest.mark.parametrize("passes", [1, 50])
def test_imports_and_definitions_in_a_row_share_a_card(passes, record, write):
    write("SIZES = [n for n in range(3)]\nfor n in range(3):\n    pass\n", "sizes.py")
    trace = record(f"""
        import math
        from sizes import SIZES
        class Point:
            def norm(self):
                return 0
        def area(r):
            return r
        for n in range({passes}):
            pass
    """)
    card, following = trace.cards()[:2]
    assert card.title == "import math, SIZES; define Point, area"
    assert ([change.name for change in card.values], following.line) == (["SIZES"], 8)
    assert titles(children(card))[:2] == ["math ← <module 'math'>", "import sizes"]
    assert len(trace.cards("never")) == len(trace.steps)


def test_an_import_that_fails_is_no_definition(record):
    cards = record("import math, os\nimport sys\nimport missing_module\n").cards()
    assert [card.kind for card in cards] == ["definitions", "step"]


def test_a_docstring_is_no_context(record):
    trace = record('def f():\n    """Says\n    what."""\n    return 1\nf()\n')
    assert [card.code_lines for card in trace.cards()[1:3]] == [{1: True}, {4: True, 5: False}]


def test_an_object_has_one_column_under_its_nearest_name(record):
    trace = record("""
        def clear(items):
            for at in range(5):
                items[at] = 0
        marks = [1, 2, 3, 4, 5]
        clear(marks)
    """)
    assert next(c.table for c in trace.cards("always") if c.table).columns == [
        "pass",
        "at",
        "items",
    ]


TALLY = """
    class Tally:
        def count(self, words):
            self.__total, self.seen = 0, []
            for word in words:
                self.__total += len(word)
                if len(word) > 1:
                    self.seen.append(len(word))
    tally = Tally()
    tally.count(["a", "bb", "c", "ddd"])
"""


def test_an_attribute_is_as_good_as_a_variable(record):
    cards = record(TALLY).cards("always")
    assert "self.__total ← 0, self.seen ← []" in titles(cards)
    table = next(card.table for card in cards if card.table)
    assert table.columns == ["pass", "word", "self.__total", "self.seen"]
    assert table.rows[2][2:] == ["3 → 4", "—"]


def test_a_test_in_a_table_has_its_operands(record):
    table = record("for n in range(30):\n    if n * n > 5:\n        pass\n").cards()[0].table
    assert fit(table, [2, 3], 80).parts[0][2].cells == [["2 * 2 > 5: no"], ["3 * 3 > 5: yes"]]


def test_output_keeps_its_lines_and_a_carriage_return_overwrites(record):
    trace = record('print("one\\n10%\\r99\\ntwo")\n')
    assert trace._replay.show(trace.cards()[0], 76).values == [("stdout", ["one", "99%", "two"])]


def test_a_pass_marks_only_the_lines_that_ran(record):
    card = record("for n in range(30):\n    if n:\n        last = n\n").cards()[0]
    assert card.code_lines == {1: True, 2: True, 3: False}


def test_an_inner_table_is_from_the_pass_in_which_most_happens(record):
    trace = record(
        "xs = []\nfor n in (2, 2, 2, 9, 2):\n    for i in range(n):\n        xs.append(i)\n"
    )
    assert [where for entry in trace._replay.entries() for where, _ in entry.inner] == ["pass 4"]
