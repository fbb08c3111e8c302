"""`tracer record` against other tracers, and against itself on ten times the input."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from tests.benchmarks.measuring import TRACER, WORKLOADS, measure, print_heading, print_row

PEERS = ("pysnooper", "snoop", "hunter", "space_tracer")
RUN_PEER = [sys.executable, Path(__file__).with_name("run_peer.py")]
# The first argument that gives ten times the steps, on data that grew with them.
TENFOLD = {
    "bubble_sort": 885, "cipher": 220_000, "dijkstra": 45_000, "edit_distance": 570,
    "fibonacci": 26, "kmeans": 4000, "maze": 68_000, "monte_carlo": 170_000, "pipeline": 130_000,
    "search_tree": 12_000, "sieve": 170_000, "word_counts": 160_000,
}  # fmt: skip


def peer_seconds(peer, script, limit):
    """Its CPU time; None if it needs more than the limit; or why it did not finish."""
    process = subprocess.Popen(
        [*RUN_PEER, peer, script],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    with process.stdout:
        finished = b"RESULT:" in process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode < 0:
        return None
    return usage.ru_utime + usage.ru_stime if finished and not process.returncode else "fails"


def record(script, saved, *arguments):
    cost = measure(*TRACER, "record", script, "-o", saved, "--", *arguments, repeats=3)
    counting = "import sys, tracer; print(len(tracer.load(sys.argv[1]).steps))"
    steps = int(subprocess.check_output([sys.executable, "-c", counting, saved]))
    return cost, steps, saved.stat().st_size


def against_peers(scratch):
    """A peer is stopped once it has lost to another, or after a minute."""
    print_heading("workload", "steps", "bytes a step", "tracer", "empty hook", *PEERS, "ratio")
    ratios = []
    for script in sorted(WORKLOADS.resolve().glob("*.py")):
        cost, steps, size = record(script, scratch / "trace.json")
        best, cells = 60.0, {}
        for peer in ("snoop", *(each for each in PEERS if each != "snoop")):
            limit = int(best) + 1
            seconds = peer_seconds(peer, script, limit)
            cells[peer] = (
                f"{seconds:.1f}" if isinstance(seconds, float) else seconds or f"> {limit}"
            )
            best = min(best, seconds) if isinstance(seconds, float) else best
        ratios.append(best / cost.cpu)
        empty = measure(*RUN_PEER, "nothing", script).cpu
        figures = f"{steps:,}", f"{size / steps:.0f}", f"{cost.cpu:.2f}", f"{empty:.2f}"
        print_row(script.stem, *figures, *map(cells.get, PEERS), f"{ratios[-1]:.0f}×")
    print(f"\nGeometric mean {geometric_mean(ratios):.0f}×, least {min(ratios):.0f}×.")


def scaling(scratch):
    print_heading("workload", "steps", "time", "memory", "bytes")
    for name, size in TENFOLD.items():
        script, saved = WORKLOADS / f"{name}.py", scratch / "trace.json"
        (small, few, light), (large, many, heavy) = (
            record(script, saved),
            record(script, saved, size),
        )
        growth = many / few, large.cpu / small.cpu, large.megabytes / small.megabytes, heavy / light
        print_row(name, *(f"{each:.1f}×" for each in growth))
