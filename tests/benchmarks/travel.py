"""The viewer on a million steps: opening, jumping, and a key press. Times include the redraw."""

import asyncio
import json
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import process_time

from tests.benchmarks.commands import SIZES, UNTUNED
from tests.benchmarks.measuring import TRACER, WORKLOADS, measure, print_heading, print_row
from tests.benchmarks.race import TENFOLD
from tracer.cli.collecting import collect_seldom, loading_for_good
from tracer.replay.replay import Replay
from tracer.trace.loading import decode
from tracer.viewer.app import Viewer

SCREEN = (80, 24)
ROUNDS = 3  # Times under a second vary by half from one process to the next.


async def _costs(saved):
    collect_seldom()
    start = process_time()
    with loading_for_good():  # As the command does.
        replay = Replay(decode(saved.read_bytes(), saved.name), saved.name)
    viewer = Viewer(replay)
    async with viewer.run_test(size=SCREEN) as pilot:
        opening = process_time() - start

        async def timed(action):
            start = process_time()
            action()
            await pilot.pause()
            return process_time() - start

        idle = median([await timed(lambda: None) for _ in range(9)])  # The test pilot's own work.
        jumps, presses, chooser = [], [], random.Random(1)
        for _ in range(12):
            step = chooser.randrange(len(replay.history)) + 1
            jumps.append(await timed(lambda step=step: viewer.go_to(step, "")) - idle)
            for by in (1, 1, -1, -1):
                presses.append(await timed(lambda by=by: viewer.action_move(by)) - idle)
    return len(replay.history), opening, median(jumps), max(jumps), median(presses)


def _in_a_new_process(saved):
    return json.loads(subprocess.check_output([sys.executable, "-m", __name__, saved]))


def _round(script, size, saved):
    recording = measure(*TRACER, "record", script, "-o", saved, "--", size).cpu
    return recording, *_in_a_new_process(saved)


def viewer(scratch):
    saved = scratch / "trace.json"
    measure(*TRACER, "record", "assign-to-centroids", "-o", saved)
    lesson_press = _in_a_new_process(saved)[-1]
    runs = [
        (WORKLOADS / f"{name}.py", TENFOLD[name])
        for name in ("sieve", "kmeans", "fibonacci", "edit_distance")
    ]
    runs += [(UNTUNED / f"{name}.py", sizes[1]) for name, sizes in SIZES.items()]
    print_heading(
        "program",
        "steps",
        "record, s",
        "open / record",
        "jump / record: median, worst",
        "key press / lesson's",
    )
    for script, size in runs:
        rounds = [_round(script, size, saved) for _ in range(ROUNDS)]
        recording, steps, opening, jump, worst, press = map(median, zip(*rounds, strict=True))
        jumps = f"1/{recording / jump:.0f}, 1/{recording / worst:.0f}"
        print_row(
            script.stem,
            f"{steps:,}",
            f"{recording:.2f}",
            f"{opening / recording:.2f}",
            jumps,
            f"{press / lesson_press:.1f}",
        )
    print(f"\nA key press on the 30-step lesson takes {1000 * lesson_press:.1f} ms.")


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_costs(Path(sys.argv[1])))))
