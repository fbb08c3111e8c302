import csv
import io
import json
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import tracer
from tests.samples import HOSTILE, ROOT

TEXTS = ("</script><b>", "a|b", "```", "=1+1", r"\x1b[31m", "[bold]x[/nope]", "{{ 7*7 }}")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("fold", ["always", "never"])
def test_hostile_text_stays_text(fold, write, cli):
    def export(format):
        return cli("export", write(HOSTILE), "--format", format, "--fold", fold).stdout

    printed = cli("replay", write(HOSTILE), "--fold", fold).stdout
    html, markdown = (
        Page(export("html")),
        Page(MarkdownIt("commonmark").enable("table").render(export("md"))),
    )
    for shown in (printed, html.text, markdown.text):
        assert "\x1b" not in shown
        assert all(f"'{text}'" in shown for text in TEXTS)
        assert "<i>*not* markup</i>" in shown
    assert html.tags.count("script") == 1
    assert not {"script", "b", "i"} & set(markdown.tags)
    assert markdown.tags.count("tr") == (8 if fold == "always" else 0) * markdown.tags.count(
        "table"
    )


def test_csv_is_safe_to_open(write, cli):
    rows = list(
        csv.reader(
            io.StringIO(
                cli(
                    "export", write(HOSTILE + "    x = -1\n"), "--format", "csv", "--changes"
                ).stdout
            )
        )
    )
    assert [row[-1] for row in rows if "1+1" in row[-1] and row[-3] == "stdout"] == ["'=1+1\n"]
    assert rows[-1][-3:] == ["x", "", "-1"]


def test_csv_and_json_hold_every_pass(write, cli):
    script = write("for i in range(30):\n    for j in range(2):\n        cell = i * j\n")
    rows = list(csv.DictReader(io.StringIO(cli("export", script, "--format", "csv").stdout)))
    assert len(rows) == 30 + 30 * 2
    assert (rows[-1]["line #"], rows[-1]["pass"], rows[-1]["cell"]) == ("2", "2", "0 → 29")
    assert (
        len(
            json.loads(cli("export", script, "--format", "json").stdout)["cards"][0]["table"][
                "rows"
            ]
        )
        == 30
    )


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("lesson", ["assign-to-centroids", "update-centroids"])
def test_a_lesson_has_every_section_in_order(lesson, format, cli):
    text = cli("export", lesson, "--format", format).stdout
    parts = (
        "k-means iteration",
        "By hand",
        "Replay",
        "With NumPy",
        "RESULT: [",
        "Implementation notes",
        "See also",
    )
    assert re.search(".*".join(map(re.escape, parts)), text, re.DOTALL)


def test_options_steer_a_bare_script(write, cli):
    script = write("xs = []\nfor n in range(5):\n    secret = n\n    xs.append(n)\n")
    printed = cli(
        "replay",
        script,
        "--fold",
        "always",
        "--hide",
        "secret",
        "--columns",
        "xs",
        "--plot",
        "bars:xs",
    ).stdout
    assert re.search(r"pass +xs +│", printed)
    assert "secret ←" not in printed
    assert "█" in printed
    assert "did you mean secret?" in cli("replay", script, "--hide", "secrit").stderr


def test_options_take_an_attributes_path(write, cli):
    script = write("""
        class Tally:
            def count(self):
                self.__seen, self.total = [], 0
                for n in range(1, 30):
                    self.__seen.append(n)
                    self.total += n
        Tally().count()
    """)
    printed = cli("replay", script, "--columns", "self.total", "--plot", "bars:self.__seen").stdout
    assert re.search(r"pass +self.total +│", printed)
    assert "█" in printed
    assert "self.__seen ←" not in cli("replay", script, "--hide", "self.__seen").stdout
    assert "did you mean self.total?" in cli("replay", script, "--hide", "self.totl").stderr


def test_a_part_of_the_steps(write, cli):
    script = write("total = 0\nfor n in range(100):\n    total += n\nshare = 1 / 0\n")

    def titles(steps):
        return re.findall("─╮\n│ (.*?) +│", cli("replay", script, "--steps", steps).stdout)[1:]

    assert titles("21:24") == ["total ← 45", "n ← 10, total ← 55", "n ← 11"]
    assert titles("203:") == ["ZeroDivisionError: division by zero"]
    rows = cli("export", script, "--format", "csv", "--changes", "--steps", "5:6").stdout
    assert [row[0] for row in csv.reader(io.StringIO(rows))] == ["step", "5", "6"]
    assert "n ← 11" in cli("export", script, "--format", "html", "--steps", "21:24").stdout
    for wrong in ("7", "a:b", "9:3", "0:3", "500:"):
        refused = cli("replay", script, "--steps", wrong)
        assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


def test_an_instructors_template(write, cli):
    script = write("x = '<'\n")
    own = write(
        '{% extends "tracer/walkthrough.html" %}'
        "{% block footer %}{{ cards[0].title }}!{% endblock %}",
        "own.html",
    )
    assert (
        "x ← &#39;&lt;&#39;!" in cli("export", script, "--format", "html", "--template", own).stdout
    )
    broken = cli(
        "export", script, "--format", "md", "--template", write("\n\nok\n{{ nothing }}", "bad.md")
    )
    assert broken.returncode == 2
    assert "bad.md, line 2" in broken.stderr


@pytest.mark.parametrize(
    "script", sorted((ROOT / "tests/benchmarks/workloads").glob("*.py")), ids=lambda path: path.stem
)
def test_a_long_run_stays_small_and_readable(script, cli, tmp_path):
    trace = tracer.record(script)
    trace.save(tmp_path / "trace.json")
    trace.export(tmp_path / "page.html")
    assert (trace.end.reason, len(trace.steps) > 90_000) == ("finished", True)
    assert (tmp_path / "trace.json").stat().st_size <= 40 * len(trace.steps)
    assert (tmp_path / "page.html").stat().st_size < 2_000_000
    lines = cli("replay", "trace.json").stdout.splitlines()
    assert 20 < len(lines) < 400
    assert max(map(len, lines)) <= 80


def test_printing_in_other_terminals(cli):
    wide = cli("replay", "median", COLUMNS="160").stdout
    assert re.search("naive.py.*With NumPy: library.py", wide)
    assert "\x1b[35m" in cli("replay", "median", FORCE_COLOR="1", TERM="xterm").stdout
    assert (
        "\x1b[35m"
        not in cli("replay", "median", FORCE_COLOR="1", TERM="xterm", NO_COLOR="1").stdout
    )
    plain = cli("replay", "kmeans", PYTHONIOENCODING="ascii")
    assert (plain.stderr, "previous <- None" in plain.stdout) == ("", True)


@pytest.mark.parametrize(
    "command", [["replay", "kmeans"], ["export", "kmeans", "--format", "json"]]
)
def test_a_closed_pipe(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "tracer", *command], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_notebooks():
    shell = pytest.importorskip("IPython").core.interactiveshell.InteractiveShell()
    shell.run_line_magic("load_ext", "tracer")
    shown = shell.run_cell_magic("trace", "", "x = 6 * 7\n")._repr_html_()
    assert shown.startswith("<iframe")
    assert "x ← 42" in shown
