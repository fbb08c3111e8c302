"""A command that is stopped keeps the old files, and fails."""

import os
import signal
import subprocess
import sys
import time

import pytest

LOOP = "total = 0\nfor n in (1, 2, 3):\n    total += n\nprint('RESULT:', total)\n"
WAITING = """
import pathlib, time
try:
    pathlib.Path({started!r}).touch()
    time.sleep(60)
except KeyboardInterrupt:
    {on_interrupt}
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize(
    ("stop", "waiter", "on_interrupt"),
    [
        (signal.SIGINT, "naive.py", "raise"),
        (signal.SIGTERM, "naive.py", "pass"),
        (signal.SIGINT, "library.py", "pass"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        "export course/one -o out/one.html",
        "worksheet course/one -o out/one.md",
        "diff course/one course/one -o out/marks.csv",
        "site course -o out",
        "check course --update --replays out",
    ],
)
def test_the_old_files_stay(command, stop, waiter, on_interrupt, write, cli, tmp_path):
    if command.startswith(("worksheet", "diff")):
        waiter = "naive.py"  # These do not run the NumPy version.
    for name in ("naive.py", "library.py"):
        write(LOOP, f"course/one/{name}")
    assert cli(*command.split()).returncode == 0
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    started = tmp_path / "started"
    waiting = WAITING.format(started=str(started), on_interrupt=on_interrupt)
    write(LOOP + waiting, f"course/one/{waiter}")
    with subprocess.Popen(
        [sys.executable, "-m", "tracer", *command.split()],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode in (128 + signal.SIGINT, 128 + stop)
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before
