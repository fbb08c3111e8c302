"""A signal ends every script, and leaves either a trace of the run so far or nothing new."""

import os
import signal
import subprocess
import sys
import time

import pytest

import tracer

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")
SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"]
WAITS = """
    import os, pathlib, time
    before = 1
    try:
        pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
        while not os.path.exists("go"):
            time.sleep(0.01)
    except KeyboardInterrupt:
        HANDLER
"""


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise TimeoutError


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.fixture
def children(tmp_path):
    return lambda: [int(path.stem) for path in tmp_path.glob("*.pid")]


@pytest.fixture
def start(tmp_path, children):
    """Starts Python, and returns once a script is waiting."""

    def start(*arguments, ignored=""):
        def set_signals():
            for name in SIGNALS:
                handler = signal.SIG_IGN if name == ignored else signal.SIG_DFL
                signal.signal(signal.Signals[name], handler)

        (tmp_path / "temporary").mkdir()
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env={**os.environ, "TMPDIR": str(tmp_path / "temporary")},
            stdin=subprocess.DEVNULL,
            preexec_fn=set_signals,
        )
        wait_for(children)
        return process

    yield start
    assert not any(map(is_running, children()))
    assert not list(tmp_path.glob("temporary/*"))


@pytest.mark.parametrize("name", SIGNALS)
def test_record_leaves_a_trace(name, start, write, tmp_path):
    write(WAITS.replace("HANDLER", "raise"))
    process = start("-m", "tracer", "record", "script.py", "-o", "t.json")
    process.send_signal(signal.Signals[name])
    assert process.wait(60) == 128 + signal.Signals[name]
    trace = tracer.load(tmp_path / "t.json")
    assert (trace.end.reason, trace.variables_at(2)["before"]) == ("interrupted", "1")


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize("handler", ["raise", "pass", "time.sleep(99)"])
def test_a_partial_run_can_be_refused(name, handler, start, write):
    write(WAITS.replace("HANDLER", handler))
    driver = """
        from pathlib import Path
        from tracer import interrupts
        from tracer.recorder.run import RunOptions, run_script
        interrupts.treat_all_as_ctrl_c()
        try:
            run_script(Path("script.py"), RunOptions(keeps_partial=False))
        except KeyboardInterrupt:
            raise SystemExit(7)
    """
    process = start(write(driver, "driver.py"))
    process.send_signal(signal.Signals[name])
    assert process.wait(60) == 7


def test_the_numpy_version_is_not_started_after_a_signal(start, write, tmp_path):
    write(WAITS.replace("HANDLER", "pass"))
    write("open('started', 'w')", "numpy_version.py")
    process = start(
        "-m", "tracer", "record", "script.py", "--library", "numpy_version.py", "-o", "t.json"
    )
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert tracer.load(tmp_path / "t.json").library is None
    assert not (tmp_path / "started").exists()


def test_nohup(start, write, tmp_path):
    write(WAITS.replace("HANDLER", "raise"))
    process = start("-m", "tracer", "record", "script.py", "-o", "t.json", ignored="SIGHUP")
    process.send_signal(signal.SIGHUP)
    time.sleep(0.5)
    write("", "go")
    assert process.wait(60) == 0
    assert tracer.load(tmp_path / "t.json").end.reason == "finished"


@pytest.mark.parametrize("shell", ["exec {}", "{}; true"])
def test_a_terminal_that_closes(shell, write, children, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    write(WAITS.replace("HANDLER", "raise"))
    command = shell.format(f"'{sys.executable}' -m tracer record script.py -o t.json")
    terminal = pexpect.spawn("sh", ["-c", command], cwd=tmp_path, timeout=60)
    terminal.expect("recording: ")
    terminal.ptyproc.fileobj.close()
    wait_for((tmp_path / "t.json").exists)
    assert tracer.load(tmp_path / "t.json").end.message == "interrupted by SIGHUP"
    assert not any(map(is_running, children()))


@pytest.mark.parametrize("name", SIGNALS)
def test_scripts_that_run_side_by_side_all_end(name, start, write):
    write("print('RESULT: 1')", "reference.py")
    submissions = [write(WAITS.replace("HANDLER", "time.sleep(99)"), f"{n}.py") for n in range(5)]
    process = start("-m", "tracer", "diff", "reference.py", *submissions)
    process.send_signal(signal.Signals[name])
    assert process.wait(50) == 130
