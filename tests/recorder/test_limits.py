"""However a run ends, there is a trace that says how, and no process is left."""

import os
import signal
import subprocess
import sys
import time

import pytest

import tracer

unix_only = pytest.mark.skipif(os.name != "posix", reason="sends Unix signals")
STUBBORN = """
    n = 0
    while True:
        try:
            n += 1
        except BaseException:
            pass
"""


def test_the_step_limit_is_exact_and_cannot_be_caught(write, cli, tmp_path):
    done = cli("record", write(STUBBORN), "-o", "t.json", "--max-steps", 1001)
    trace = tracer.load(tmp_path / "t.json")
    assert (done.returncode, trace.end.reason, len(trace.steps)) == (124, "limit", 1001)
    assert trace.variables_at(1001) == {"n": "500"}
    assert trace.cards()[-1].title == "stopped at the limit of 1,001 steps"


def test_a_script_of_exactly_the_limit_finishes(record):
    assert record("a = 1\nb = 2\n", max_steps=2).end.reason == "finished"
    assert record("print(1)\nprint(2)\n", max_steps=1).output == "1\n"


@pytest.mark.parametrize("loop", ["while True: pass", "while True:\n    pass", "while 1: continue"])
def test_an_empty_loop_takes_steps(loop, record):
    trace = record(loop, max_steps=50, timeout=20)
    assert "50 steps" in trace.end.message


@pytest.mark.parametrize(
    "stall", ["import time; time.sleep(99)", "import re; re.match('(a*)*b', 'a' * 99)"]
)
def test_the_time_limit(stall, record):
    trace = record(f"before = 1\n{stall}\n", timeout=0.3)
    assert (trace.end.reason, trace.variables_at(1)) == ("limit", {"before": "1"})


def test_waiting_for_input_is_not_timed(write, tmp_path):
    command = [
        sys.executable,
        "-m",
        "tracer",
        "record",
        write("word = input()"),
        "-o",
        tmp_path / "t.json",
    ]
    with subprocess.Popen([*command, "--timeout", "1"], stdin=subprocess.PIPE) as process:
        time.sleep(3)
        process.communicate(b"late\n")
    assert tracer.load(tmp_path / "t.json").variables_at(1) == {"word": "'late'"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("while True:\n    print('x' * 99999)", "output"),
        ("n = 0\nwhile True:\n    n += 1\n    row = [f'{n:40}'] * 200", "recorded data"),
    ],
)
def test_output_and_data_are_capped(source, cause, record):
    end = record(source).end
    assert end.reason == "limit"
    assert cause in end.message


@pytest.mark.parametrize(
    ("ending", "reason", "status"),
    [
        ("os._exit(3)", "exit", 3),
        ("raise SystemExit(4)", "exit", 4),
        ("raise KeyboardInterrupt", "interrupted", None),
        pytest.param("os.kill(os.getpid(), 9)", "crashed", 137, marks=unix_only),
        ("import sys; sys.settrace(None)", "crashed", 0),
    ],
)
def test_sudden_ends(ending, reason, status, record):
    trace = record(f"import os\nfor n in range(500):\n    last = n\n{ending}\n")
    assert trace.end.reason == reason
    assert status in (None, trace.end.status)
    assert trace.variables_at(1002)["last"] == "499"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def start_recording(script, saved):
    command = [
        sys.executable,
        "-m",
        "tracer",
        "record",
        script,
        "-o",
        saved,
        "--max-steps",
        str(10**9),
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(
        command, text=True, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    return process, int(process.stdout.readline())


@unix_only
@pytest.mark.parametrize(
    "body", ["n += 1", "try: n += 1; time.sleep(1)\n    except BaseException: pass"]
)
def test_ctrl_c(body, write, tmp_path):
    script = write(
        f"import os, time\nn = 0\nprint(os.getpid(), flush=True)\nwhile True:\n    {body}\n"
    )
    process, child = start_recording(script, tmp_path / "t.json")
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=30)
    assert tracer.load(tmp_path / "t.json").end.reason == "interrupted"
    assert process.returncode == 130
    assert "recorder" not in errors
    assert not is_running(child)


@unix_only
def test_a_limit_ends_the_processes_that_the_script_started(record):
    trace = record(
        "import subprocess, time\nprint(subprocess.Popen(['sleep', '99']).pid)\ntime.sleep(99)",
        timeout=1,
    )
    assert not is_running(int(trace.output))
