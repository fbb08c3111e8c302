"""The command in a real pseudo-terminal."""

import os
import signal
import sys

import pytest

termios = pytest.importorskip("termios", reason="needs a Unix pseudo-terminal")
pexpect = pytest.importorskip("pexpect")
LEAVE_FULL_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"


def start(*arguments, cwd=None):
    environment = {**os.environ, "TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"}
    command = ["-m", "tracer", *map(str, arguments)]
    return pexpect.spawn(
        sys.executable,
        command,
        dimensions=(24, 80),
        env=environment,
        encoding="utf-8",
        cwd=cwd,
        timeout=60,
    )


@pytest.mark.parametrize("way_out", ["q", "\x03", signal.SIGTERM, signal.SIGINT])
def test_every_way_out_restores_the_terminal(way_out):
    child = start("replay", "median")
    child.expect("card 1 of")
    child.send("\x1b[C")
    child.expect("card 2 of")
    (child.send if isinstance(way_out, str) else child.kill)(way_out)
    child.expect(pexpect.EOF)
    assert LEAVE_FULL_SCREEN in child.before
    assert SHOW_CURSOR in child.before
    assert "Traceback" not in child.before
    assert termios.tcgetattr(child.child_fd)[3] & termios.ECHO


def test_bare_tracer_opens_the_picker(tmp_path):
    child = start(cwd=tmp_path)
    child.expect("mean-variance")
    child.send("\r")
    child.expect("card 1 of")
    child.send("q")
    child.expect("choose a lesson")
    child.send("q")
    child.expect(pexpect.EOF)


def test_a_prompt_reaches_whoever_is_typing(write):
    child = start("replay", write("name = input('Who? ')\n"), "--print")
    child.expect_exact("Who? ")
    child.sendline("Ada")
    child.expect_exact("name ← 'Ada'")


def test_a_long_recording_shows_progress(write, tmp_path):
    child = start(
        "record",
        write("import time\nfor n in range(25):\n    time.sleep(0.1)\n"),
        "-o",
        tmp_path / "t.json",
    )
    child.expect(r"recording: \d+ steps")
    child.expect(pexpect.EOF)
