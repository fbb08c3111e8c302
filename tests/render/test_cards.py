"""Every format draws the same card, from its spans."""

import io
import re

from rich.cells import cell_len
from rich.console import Console

import tracer
from tracer.render.drawing.styles import CHANGED, QUIET, styled
from tracer.render.formats import render
from tracer.render.html import progression
from tracer.render.terminal.printout import print_replay


def printed(trace):
    file = io.StringIO()
    print_replay(Console(file=file, width=80), trace._replay)
    return file.getvalue()


def test_an_arrow_in_a_string_is_no_change(record):
    trace = record('route = "A → B"\nroute = "A → B → C"\n')
    first, second = (trace._replay.show(card, 76).values[0].lines[0] for card in trace.cards())
    assert (styled(first).spans, progression(first)) == ([], "&#39;A → B&#39;")
    text = styled(second)
    assert [(text.plain[a:b], style) for a, b, style in text.spans] == [
        ("'A → B'", QUIET),
        ("'A → B → C'", CHANGED),
    ]


def test_only_the_changed_item_is_picked_out(record):
    trace = record("xs = [1, 1, 1]\nxs[1] = 2\n")
    [(_, [line])] = trace._replay.show(trace.cards()[1], 76).values
    assert progression(line) == "<s>[1, 1, 1]</s> → [1, <b>2</b>, 1]"


def test_wide_characters_keep_columns_and_frames_straight(record):
    trace = record("""
        for face in ["🙂", "a", "表表", "⭐", "👩‍👩‍👧", "é", "❤️"] * 3:
            twice = face * 2
            mark = len(twice) + 1000
    """)
    lines = printed(trace).splitlines()
    assert {cell_len(line) for line in lines if line[0] in "╭│╰"} == {80}
    starts = {
        cell_len(line[: line.index("10")]) for line in lines if re.match(r"│ [1-5] .*10", line)
    }
    assert len(starts) == 1


def test_every_format_has_every_part_of_a_card(record):
    names = [f"v{n}" for n in range(14)]
    trace = record(f"row = [0]\ngrid = [row]\nrow = row\n{' = '.join(names)} = 1\n")
    texts = [printed(trace), *(render(trace._replay, each).decode() for each in ("md", "html"))]
    for part in ("row is grid[0]", "row stays [0]", "also changed: v12, v13"):
        assert all(part in text for text in texts), part


def test_the_documented_variables_work_in_a_template(write):
    template = write(
        """
        {% for shown in cards %}
        {{ shown.number }} {{ shown.title }} {{ shown.caption }} {{ shown.note }} {{ shown.tree }}
        {% for line in shown.code %}{{ line.number }}{{ line.text }}{{ line.tokens }}{{ line.current }}
        {% endfor %}{{ shown.code | numbered }}{{ shown.remarks | join }}{{ shown.links | length }}
        {% for name, lines in shown.values %}{{ name }}={{ lines | join(";") | upper }}{% endfor %}
        {% for table in ([shown.table] if shown.table else []) + shown.inner %}{{ table.heading }}
        {% for column in table.fitted.parts[0] %}{{ column.heading }}:{{ column.cells[1][0] }} {% endfor %}
        {% endfor %}{% for each in shown.grids + shown.pictures %}{{ each | drawing }}{% endfor %}
        {% endfor %}
        """,  # noqa: E501
        "own.md",
    )
    text = render(tracer.record("update-centroids")._replay, "md", template).decode()
    assert "counts=[0, 0] → [1, 0]" in text
    assert "pass:2 i:0 → 1 c:— " in text


def test_a_list_shows_what_was_read_and_where_its_indexes_point(record):
    trace = record("""
        row, low, high = [2, 5, 8, 12, 16], 0, 4
        mid = (low + high) // 2
        row[mid] = row[mid - 1]
        if row[mid] > 9:
            low = mid + 1
            high = mid - 1
    """)
    assert re.search(r"row +2 +\(5\) +\[5\] +12 +16 +│\n│ +low +mid +high", printed(trace))
    assert "<b>(5)</b>" in render(trace._replay, "html").decode()


def test_a_grid_has_its_reads_and_the_letters_of_its_strings(record):
    trace = record("""
        a, b, i, j = "to", "tea", 2, 1
        cost = [[10 * row + column for column in range(4)] for row in range(3)]
        if a[i - 1] != b[j - 1]:
            cost[i][j] = cost[i - 1][j] + 1
    """)
    assert re.search(
        r" t +e +a +│\n│ 0 +│ +0 .*\n│ 1 t │ +10 \(11\).*\n│ 2 o │ +20 \[12\]", printed(trace)
    )


def test_a_printout_lists_only_the_code_that_ran(record):
    unused = "def unused():\n" + "    pass\n" * 30
    docstring = '    """Says\n' + "more\n" * 9 + '    """\n'
    trace = record(f"{unused}def used():\n{docstring}used()\n")
    listing = printed(trace).partition("╰")[0]
    assert re.findall(r"(\d+) lines left out", listing) == ["31", "9"]
    assert ("unused" in listing, "Says" in listing) == (False, True)


def test_a_grid_does_not_get_the_letters_of_another_loops_string(record):
    trace = record("""
        name, table = "Anna", [[0] * 4 for _ in range(4)]
        for i in range(4):
            for j in range(4):
                table[i][j] = i * j
        for i in range(4):
            letter = name[i]
    """)
    [grid] = trace._replay.show(trace.cards()[1], 76).grids
    assert grid.letters == ({}, {})
