"""What a cell or a card says of a change is true of the states before and after it."""

import pytest

from tracer.replay.cards.tables import Table
from tracer.replay.changes.wording import brief, latest

SEATS = """
    class Seat:
        def __init__(self, taken, behind):
            self.behind, self.taken = behind, taken
    at = None
    for taken in [False] * 6 + [True] + [False] * 3:
        at = Seat(taken, at)
    for _ in range(5):
        at = at.behind
"""


def tables(trace):
    return [card.table for card in trace.cards("always") if card.table]


def change_in(row, name):
    return row.change_of(Table(row.run, row.loop).variables[name])


def lines(row, name, width=34):
    return brief(change_in(row, name), width)


def last_card(trace, width=76):
    shown = trace._replay.show(trace.cards("never")[-1], width)
    return [f"{name} {line}" for name, each in shown.values for line in each] + shown.remarks


def test_moving_a_name_edits_nothing(record):
    for row in tables(record(SEATS))[1]:
        change = change_in(row, "at")
        assert (change.how, change.elements) == ("bound", [])
        assert all(line.startswith("→ ") for line in lines(row, "at"))


def test_searching_a_trie_deletes_nothing(record):
    trace = record("""
        trie = {}
        for word in ("carpenter", "carpet", "cartoon", "dogged"):
            node = trie
            for letter in word:
                node = node.setdefault(letter, {})
        node = trie
        for letter in "carpe":
            node = node[letter]
    """)
    search = tables(trace)[1]
    assert search.columns == ["pass", "letter", "node"]
    assert not any("−" in line for row in search for line in lines(row, "node", 20))


def test_two_instances_that_read_alike_are_two_things(record):
    trace = record("class Box:\n    pass\nbox = Box()\nbox = Box()\n")
    assert last_card(trace) == ["box Box() → another Box()"]
    assert last_card(record("row = [0]\nrow = [0]\n")) == ["row stays [0], but is another object"]


def test_a_long_pass_ends_on_its_last_value(record):
    trace = record("""
        counts = [0] * 100
        for trial in range(4):
            for i in range(600):
                counts[i % 2] += 1
    """)
    assert lines(tables(trace)[0][2], "counts") == ["[0] 600 → 900", "[1] 600 → 900"]


def test_writes_on_either_side_of_an_insert_are_two(record):
    trace = record("""
        xs = list(range(100))
        for k in range(4):
            xs[5] = -k - 1
            xs.insert(0, 99)
            xs[5] = 1000 + k
    """)
    assert lines(tables(trace)[0][1], "xs") == ["[0] + 99", "[5] ← 1001", "[6] ← -2"]


def test_a_path_exists_when_its_change_is_made(record):
    trace = record("""
        found, board = [], [[0] * 40, [0] * 40]
        def fill():
            for column in range(4):
                board[0][column] = 1
                found.append(board)
        fill()
    """)
    found = change_in(tables(trace)[0][0], "found")
    assert [(each.old, len(each.path)) for each in found.elements] == [(None, 1)]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("xs[10:110] = range(-100, 0)", "xs and 95 more changes"),
        ("xs[:] = range(-2000, 0)", "xs and hundreds more"),
        ("xs.pop(0)", "xs [0] − 0"),
        ("xs.append(xs.pop())", None),
        ("d[3] = d.pop(3)", "d [3] moves to the end"),
        ("d[3] = d.pop(3) + 1", "d [3] 3 → 4"),
        ("d[99] = d.pop(99)", None),
        ("s.symmetric_difference_update({1})", "s − 1"),
    ],
)
def test_the_net_change_of_one_step(statement, expected, record):
    setup = "xs, d, s = list(range(2000)), {n: n for n in range(100)}, set(range(100))\n"
    shown = [line for line in last_card(record(setup + statement)) if " stays " not in line]
    assert shown[-1:] == ([expected] if expected else [])


def test_a_sort_shows_the_list_with_its_changed_items_marked(record):
    trace = record("xs = [17, 41, 58, 25, 90]\nfor _ in range(4):\n    xs.sort()\n")
    assert latest(change_in(tables(trace)[0][0], "xs"), 40, 4) == "[17, ‹25›, ‹41›, ‹58›, 90]"


def test_what_is_not_looked_into_is_never_said_to_stay(record):
    trace = record("""
        import io
        for n in range(6):
            if n % 2 == 0:
                row = io.StringIO(str(n))
            row.read()
        rows = [row]
        rows[0] = io.StringIO()
    """)
    assert [row[2] for row in tables(trace)[0].rows[1:3]] == [
        "(not looked into)",
        "<StringIO> → <StringIO>",
    ]
    assert not any("stays" in each for card in trace.cards("never") for each in card.remarks)
    assert not any(change.stays for card in trace.cards("never") for change in card.values)


def test_a_write_into_a_value_too_large_to_keep(record):
    trace = record("import numpy as np\nbig = np.zeros((3000, 3000))\nbig[0, 0] = 5\n")
    assert last_card(trace) == ["big (too large to compare)"]


def test_a_change_beyond_the_search_is_not_denied(record):
    trace = record("""
        head = tail = [0, None]
        for _ in range(1000):
            head = [0, head]
        for n in range(4):
            head[0] += n == 0
            tail[0] += 1
    """)
    table = tables(trace)[1]
    assert table.cells(table[2])[table.columns.index("head")] == "(too large to compare)"


def test_a_view_of_keys_does_not_change_with_the_values(record):
    trace = record("d = {1: 1}\nkeys, values = d.keys(), d.values()\nd[1] = 2\n")
    assert trace.cards()[-1].title == "d ← {1: 2}, values ← dict_values([2])"
