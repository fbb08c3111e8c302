"""However a script reads its input, the trace has it once, and the NumPy version gets it too."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest

import tracer

TEXT = "one\ntwo\nthree\n"
BY_LINE, AT_ONCE = ["one\n", "two\n", "three\n"], [TEXT]
IMPORTS = "import csv, fileinput, io, os, sys\n"
# Each leaves all of the input in `got`.
WAYS = {
    "for": ("got = ''\nfor line in sys.stdin:\n    got += line", BY_LINE),
    "next": ("got = next(sys.stdin)\ngot += sys.stdin.read()", ["one\n", "two\nthree\n"]),
    "input, then the rest": (
        "got = input() + '\\n'\ngot += ''.join(sys.stdin)",
        ["one\n", "two\nthree\n"],
    ),
    "readlines": ("got = ''.join(sys.stdin.readlines())", AT_ONCE),
    "buffer.read": ("got = sys.stdin.buffer.read().decode()", AT_ONCE),
    "for over buffer": (
        "got = ''\nfor line in sys.stdin.buffer:\n    got += line.decode()",
        BY_LINE,
    ),
    "peek, readline, readlines": (
        "file = sys.stdin.buffer\nfile.peek(1)\ngot = file.readline().decode()\ngot += b''.join(file.readlines()).decode()",
        ["one\n", "two\nthree\n"],
    ),
    "readinto": (
        "room = bytearray(14)\nsys.stdin.buffer.readinto(room)\ngot = room.decode()",
        AT_ONCE,
    ),
    "raw": ("got = sys.stdin.buffer.raw.readall().decode()", AT_ONCE),
    "open(0)": ("got = open(0).read()", AT_ONCE),
    "for over open(0)": ("got = ''\nfor line in open(0):\n    got += line", BY_LINE),
    "a kept method": (
        "read = open(0).readline\ngot = read()\ngot += read()\ngot += read()",
        BY_LINE,
    ),
    "unbuffered": ("got = ''\nfor line in io.open(0, 'rb', 0):\n    got += line.decode()", BY_LINE),
    "fdopen": ("got = os.fdopen(sys.stdin.fileno(), mode='r').read()", AT_ONCE),
    "os.read": ("got = ''\nwhile piece := os.read(0, 99):\n    got += piece.decode()", None),
    "fileinput": ("got = ''\nfor line in fileinput.input():\n    got += line", BY_LINE),
    "csv": ("got = ''\nfor row in csv.reader(sys.stdin):\n    got += row[0] + '\\n'", BY_LINE),
    "a new text layer": ("got = io.TextIOWrapper(sys.stdin.detach()).read()", AT_ONCE),
}
if os.name == "posix":
    WAYS["/dev/stdin"] = ("got = ''\nfor line in open('/dev/stdin'):\n    got += line", BY_LINE)
RECORD = [sys.executable, "-m", "tracer", "record", "script.py", "-o", "t.json"]
WITH_LIBRARY = [*RECORD, "--library", "whole.py"]


@pytest.fixture(autouse=True)
def _library(write):
    write("import sys\nprint('RESULT:', repr(sys.stdin.read()))", "whole.py")


def check(saved, pieces):
    trace = tracer.load(saved)
    read = [step.input for step in trace.steps if step.input]
    assert (read, "".join(read)) == (pieces or read, TEXT)
    assert trace.library.output == f"RESULT: {TEXT!r}\n"
    assert trace.library.match


@pytest.mark.parametrize("way", WAYS)
def test_from_a_pipe(way, write, tmp_path):
    write(f"{IMPORTS}{WAYS[way][0]}\nprint('RESULT:', repr(got))")
    subprocess.run(WITH_LIBRARY, input=TEXT.encode(), cwd=tmp_path, check=True, capture_output=True)
    check(tmp_path / "t.json", WAYS[way][1])


@pytest.mark.parametrize("way", ["for", "open(0)", "os.read"])
def test_from_the_middle_of_a_file(way, write, tmp_path):
    write(f"{IMPORTS}{WAYS[way][0]}\nprint('RESULT:', repr(got))")
    with write("skipped\n" + TEXT, "in.txt").open("rb", buffering=0) as file:
        file.seek(len("skipped\n"))
        subprocess.run(WITH_LIBRARY, stdin=file, cwd=tmp_path, check=True, capture_output=True)
    check(tmp_path / "t.json", WAYS[way][1])


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("command", ["record", "export"])
@pytest.mark.parametrize("way", ["for", "input, then the rest", "open(0)", "os.read", "/dev/stdin"])
def test_from_a_terminal(way, command, write, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    write(f"{IMPORTS}print('Well?')\n{WAYS[way][0]}\nprint('RESULT:', repr(got))")
    arguments = [command if each == "record" else each for each in WITH_LIBRARY[1:]]
    terminal = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, timeout=60)
    terminal.expect_exact("Well?")
    terminal.send(TEXT)
    terminal.sendeof()
    terminal.expect(pexpect.EOF)
    check(tmp_path / "t.json", WAYS[way][1])


@pytest.mark.skipif(os.name != "posix", reason="makes a named pipe")
def test_from_a_named_pipe(write, tmp_path):
    script = write("import sys\nprint('RESULT:', repr(sys.stdin.read()))")
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=(TEXT,)).start()
    assert tracer.record(script, tmp_path / "whole.py", stdin=pipe).library.match


def test_the_numpy_version_gets_what_the_script_left_unread(write, tmp_path):
    write("first = input()")
    data = b"".join(b"%d \xc3\xa9\n" % n for n in range(100_000))
    write("import sys\nprint(len(sys.stdin.buffer.read()))", "whole.py")
    subprocess.run(WITH_LIBRARY, input=data, cwd=tmp_path, check=True, capture_output=True)
    assert tracer.load(tmp_path / "t.json").library.output == f"{len(data)}\n"


def record_from_full_pipe(folder):
    """Returns what is left in the pipe."""
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    subprocess.run(WITH_LIBRARY, stdin=reading, cwd=folder, check=True, capture_output=True)
    with open(reading) as rest:
        return rest.read()


def test_a_pipe_that_the_script_does_not_read_is_left_alone(write, tmp_path):
    write("x = 1")
    assert record_from_full_pipe(tmp_path) == TEXT


def test_a_pipe_that_is_read_unseen_gives_no_false_verdict(write, tmp_path):
    write("import io\nprint('RESULT:', repr(io.FileIO(0).readall().decode()))")
    record_from_full_pipe(tmp_path)
    assert tracer.load(tmp_path / "t.json").library.match is None


def test_a_result_straight_after_a_prompt(write):
    script = write("print('RESULT:', int(input('n? ')) * 2)")
    library = write("print('RESULT:', int(input()) * 2.0)", "numpy_version.py")
    assert tracer.record(script, library, stdin="4\n").library.match


def test_bytes_that_are_not_text_reach_the_numpy_version(write, tmp_path):
    write("import sys\nprint('RESULT:', sys.stdin.buffer.read())")
    command = [*RECORD, "--library", "script.py"]
    subprocess.run(command, input=b"\xff\r\n\0\x1a.", cwd=tmp_path, check=True, capture_output=True)
    assert tracer.load(tmp_path / "t.json").library.output == "RESULT: b'\\xff\\r\\n\\x00\\x1a.'\n"


def test_a_character_that_is_read_in_halves(record):
    trace = record("import os\nos.read(0, 1)\nos.read(0, 1)", stdin="é")
    assert [step.input for step in trace.steps] == ["", "", "é"]


def test_a_buffer_that_is_read_into_changes(record):
    source = "import sys\nroom = bytearray(1)\nwhile sys.stdin.buffer.readinto(room):\n    pass"
    trace = record(source, stdin="a" * 50_000 + "b")
    assert trace.variables_at(len(trace.steps) - 2)["room"] == "bytearray(b'b')"


def test_other_files_are_not_input(record, write):
    data = write("1\n", "in.txt")
    source = (
        f"import io, os, sys\nopen({str(data)!r}).read()\nsys.stdin = io.StringIO('2')\ninput()"
    )
    source += "\nends = os.pipe()\nos.write(ends[1], b'3')\nos.read(ends[0], 1)"
    trace = record(source, stdin=data)
    assert (trace.end.reason, {step.input for step in trace.steps}) == ("finished", {""})


def test_much_input_does_not_end_the_run(record):
    trace = record("import sys\nprint(sum(map(len, sys.stdin)))", stdin=("x" * 9999 + "\n") * 1200)
    assert (trace.end.reason, trace.output) == ("finished", "12000000\n")


@pytest.mark.parametrize("way", ["for", "open(0)", "os.read"])
def test_waiting_is_not_timed(way, write, tmp_path):
    write(f"{IMPORTS}print(flush=True)\n{WAYS[way][0]}")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*RECORD, "--timeout", "2"], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        time.sleep(2.5)
        process.communicate(b"late\n")
    assert json.loads((tmp_path / "t.json").read_bytes())["end"] == {"reason": "finished"}
