"""What Windows does differently. The tests that need no console run on every system."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tracer

TRACER = [sys.executable, "-m", "tracer"]


@pytest.fixture
def console(tmp_path):
    """Runs tracer in a console of its own. Returns the exit status and the screen."""
    if os.name != "nt":
        pytest.skip("needs a Windows console")

    def console(command, keys=""):
        driver, report = Path(__file__).with_name("console.py"), tmp_path / "report.json"
        done = subprocess.run(
            [sys.executable, driver, report, keys, *TRACER, *command.split()],
            creationflags=subprocess.CREATE_NO_WINDOW,
            cwd=tmp_path,
            input=b"",
            capture_output=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(report.read_text())

    return console


def test_any_character_can_be_printed_when_the_output_is_hidden(record, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    trace = record("import sys\nprint('x →', sys.stdout.isatty())\nprint('←', file=sys.stderr)")
    assert (trace.output, trace.steps[2].stderr) == ("x → False\n", "←\n")


@pytest.mark.parametrize("read", ["input()", "open(0).readline().strip()"])
def test_input_that_is_given_as_text(read, write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    script = write(f"print({read})")
    trace = tracer.record(script, script, stdin="Zoë →\n")
    assert trace.output == trace.library.output == "Zoë →\n"


def test_input_from_a_file_in_utf8(record, write):
    assert record("print(input())", stdin=write("Zoë →\n", "in.txt")).output == "Zoë →\n"


def test_a_scripts_arguments_are_not_expanded(write, cli):
    write("import sys\nprint(*sys.argv[1:])")
    done = cli("record", "script.py", "-o", "t.json", "--", "2", "*", "3", "~", "%OS%", "$PATH")
    assert done.stdout == "2 * 3 ~ %OS% $PATH\n"


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the shell expands wildcards")
def test_our_own_arguments_are_expanded(write, cli):
    for name in ("reference.py", "class/a.py", "class/b.py"):
        write("print('RESULT: 1')", name)
    assert (
        len(json.loads(cli("diff", "reference.py", "class/*.py", "--format", "json").stdout)) == 2
    )


@pytest.mark.parametrize(
    "path",
    [
        "os.path.join(os.path.dirname(__file__), 'gone.txt')",
        "pathlib.Path(__file__).with_name('gone.txt').as_posix()",
        "os.path.normcase(os.path.dirname(__file__)) + '/gone.txt'",
    ],
)
def test_no_folder_is_named_in_a_message(path, write):
    source = f"import os, pathlib, sys\nprint([{path}], file=sys.stderr)\nopen({path})"
    trace = tracer.record(write(source, "My\\Folder/script.py"))
    assert trace.steps[1].stderr == "['gone.txt']\n"
    assert trace.end.message.endswith(": 'gone.txt'")


@pytest.mark.parametrize(
    "command", ["replay median", "export median --format json", "list", "schema", "--help"]
)
def test_a_closed_pipe_is_no_failure(command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        done = subprocess.run(
            [*TRACER, *command.split()], input=b"", stdout=closed, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_child_does_not_outlive_a_killed_parent(write, tmp_path):
    write("import time\nprint(flush=True)\ntime.sleep(999)\n")
    command = [*TRACER, "record", "script.py", "-o", "t.json", "--timeout", "999"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(command, cwd=tmp_path, **pipes)
    process.stdout.readline()
    process.kill()
    assert process.communicate(timeout=60) == (b"", b"")  # Once the child lets go of the pipes.


def test_a_console_conversation(console, write, tmp_path):
    write("""
        import getpass, sys
        print("x →", 3)
        print("careful", file=sys.stderr)
        name, town = input("Prénom? "), sys.stdin.readline()
        print("RESULT:", ascii([name, town, len(getpass.getpass("Word? "))]))
    """)
    status, screen = console("export script.py --library script.py -o t.json", "Zoë\rŁódź\rxyzzy\r")
    trace = tracer.load(tmp_path / "t.json")
    assert (status, trace.end.reason, trace.library.match) == (0, "finished", True)
    assert trace.output == f"x → 3\nPrénom? RESULT: {['Zoë', 'Łódź' + chr(10), 5]!a}\n"
    assert all(each in screen for each in ("x → 3", "careful", "Prénom? Zoë", "Word?"))
    assert "xyzzy" not in screen + (tmp_path / "t.json").read_text(encoding="utf-8")


PRESSES_CTRL_C = """
    import ctypes, time
    pressed = False
    while True:
        try:
            pressed = pressed or ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
            time.sleep(0.05)
        except {}:
            pressed = True
"""


@pytest.mark.parametrize("caught", ["ValueError", "BaseException"])
def test_ctrl_c(caught, console, write, tmp_path):
    write(PRESSES_CTRL_C.format(caught))
    assert console("record script.py -o t.json")[0] == 130
    assert tracer.load(tmp_path / "t.json").end.reason == "interrupted"


def test_ctrl_c_keeps_an_earlier_export(console, write):
    write(PRESSES_CTRL_C.format("BaseException"))
    earlier = write("earlier", "t.md")
    assert (console("export script.py -o t.md")[0], earlier.read_text()) == (130, "earlier")
