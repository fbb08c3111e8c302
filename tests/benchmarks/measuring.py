"""Whole-process CPU time and peak memory. Unix only, as it relies on wait4."""

import compileall
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import tracer

TRACER = [sys.executable, "-m", "tracer"]
WORKLOADS = Path(__file__).with_name("workloads")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def compile_tracer():
    """As an installer would. A checkout may have no bytecode, and may be told not to write any."""
    compileall.compile_dir(Path(tracer.__file__).parent, quiet=1)


def measure(*command, statuses=(0,), output=subprocess.DEVNULL, repeats=1):
    """The least of some runs. The CPU time includes that of the command's children."""
    costs = []
    for _ in range(repeats):
        start = perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise SystemExit(f"exit {process.returncode}: {' '.join(map(str, command))}")
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, perf_counter() - start, peak))
    return min(costs)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
