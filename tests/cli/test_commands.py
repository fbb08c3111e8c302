import errno
import json
import re
from pathlib import Path

import pytest

import tracer
from tests.samples import LESSONS
from tracer.cli import command

CLEAN = "def twice(n):\n    return 2 * n\n\nfor n in (1, 2):\n    é = twice(n)\nprint(é)\n"
AS_SAVED = {
    "BOM.py": CLEAN.encode("utf-8-sig"),
    "CRLF.py": CLEAN.replace("\n", "\r\n").encode(),
    "old mac.py": CLEAN.replace("\n", "\r").encode(),
    "tabs.py": CLEAN.replace("    ", "\t").encode(),
    "coding.py": CLEAN.replace(":\n", ":\n", 1)
    .replace("def twice(n):\n    return 2 * n", "# coding: latin-1\ndef twice(n): return 2 * n")
    .encode("latin-1"),
    "form feed.py": CLEAN.replace("\n\n", "\n\f\n").encode(),
    "no newline.py": CLEAN.rstrip().encode(),
    "dé jà/UPPER.PY": CLEAN.encode(),
    "-dash/random.py": CLEAN.encode(),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_script_as_people_save_it(name, record, tmp_path):
    def cards(trace):
        return [(card.title, card.line if card.line > 2 else 0) for card in trace.cards()]

    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(AS_SAVED[name])
    assert cards(tracer.record(path)) == cards(record(CLEAN))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("replay missing.py", "missing.py: no such file"),
        ("replay update-centriods", "did you mean update-centroids?"),
        ("replay .", "not a lesson"),
        ("replay notes.txt", "notes.txt: not a trace"),
        ("replay ok.py --library gone.py", "gone.py: no such file"),
        ("replay ok.py --stdin gone.txt", "gone.txt: No such file"),
        ("replay ok.py --at 5", "the trace has 1 step"),
        ("replay ok.py --max-steps 0", "--max-steps"),
        ("replay wide.py", "UTF-8"),
        ("export ok.py", "needs -o FILE"),
        ("export ok.py -o out.pdf", "must end in"),
        ("export ok.py -o notes.txt/out.json", "cannot write it"),
        ("record ok.py", "--output"),
        ("list nowhere", "no such folder"),
        ("diff ok.py gone.py", "gone.py: no such file"),
        ("quiz ok.py", "no short value"),
        ("replya", "No such command"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, write, cli, tmp_path):
    write("x = 1", "ok.py")
    write("some notes", "notes.txt")
    (tmp_path / "wide.py").write_text("x = 1", encoding="utf-16")
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_syntax_error_has_a_file_a_line_and_a_caret(write, cli):
    write("x = 1\nif x:\n    y = = 2\n")
    done = cli("replay", "script.py")
    assert done.returncode == 2
    assert (
        done.stderr
        == "tracer: script.py, line 3: SyntaxError: invalid syntax\n    y = = 2\n        ^\n"
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "record script.py -o script.py",
        "record script.py -o helper.py",
        "export script.py --format md -o ./helper.py",
        "export trace.json -o trace.json",
        "export script.py --stdin in.csv -o in.csv",
        "diff script.py helper.py --format csv -o helper.py",
    ],
)
def test_an_output_never_replaces_an_input(arguments, write, cli, tmp_path):
    write("x = 1", "helper.py")
    write("1,2", "in.csv")
    tracer.record(write("import helper")).save(tmp_path / "trace.json")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    done = cli(*arguments.split())
    assert (done.returncode, "one of the inputs" in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in before} == before


def test_a_full_disk_leaves_the_old_file_whole(record, write, monkeypatch):
    trace, old = record("x = 1"), write("old", "out/trace.json")

    def fill_up(path, data):
        path.write_text("par")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(tracer.TracerError, match="No space left"):
        trace.save(old)
    assert [(path, path.read_text()) for path in old.parent.iterdir()] == [(old, "old")]


def test_every_kind_of_target(cli):
    assert cli("record", "median", "-o", "saved.json").stdout == "RESULT: 6.0\n"
    assert cli("export", "saved.json", "-o", "full.json").returncode == 0
    targets = (
        "median",
        LESSONS["median"],
        LESSONS["median"] / "naive.py",
        "saved.json",
        "full.json",
    )
    [printed] = {cli("replay", target).stdout for target in targets}
    assert "The results match" in printed


def test_arguments_and_input_reach_the_script(write, cli):
    script = write("import sys\nprint(sys.argv[1:], input())")
    done = cli(
        "export",
        script,
        "--format",
        "json",
        "--stdin",
        write("typed\n", "in.txt"),
        "--",
        "-o",
        "--",
        "a b",
    )
    assert json.loads(done.stdout)["steps"][1]["output"] == "['-o', '--', 'a b'] typed\n"


def test_list_is_in_teaching_order(cli):
    chapters = re.findall(r"^\S.*", cli("list").stdout, re.MULTILINE)
    assert chapters == [
        "Statistics",
        "Vectors and distances",
        "Regression",
        "Classification",
        "Clustering",
        "Classic algorithms",
    ]


@pytest.mark.parametrize("name", command.commands)
def test_every_help_has_an_example(name, cli):
    assert f"Example: tracer {name}" in cli(name, "--help").stdout


def test_completion_offers_lessons(cli):
    done = cli(_TRACER_COMPLETE="bash_complete", COMP_WORDS="tracer replay kme", COMP_CWORD="2")
    assert done.stdout.split() == ["plain,kmeans", "plain,kmeans-one-iteration"]
