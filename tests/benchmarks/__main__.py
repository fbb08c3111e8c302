"""python -m tests.benchmarks [PART...]: prints the tables of docs/performance.md."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks import commands, race
from tests.benchmarks.measuring import compile_tracer


def viewer(scratch):
    from tests.benchmarks import (
        travel,  # Last, as it makes this process, and so its children, large.
    )

    travel.viewer(scratch)


PARTS = {
    "peers": race.against_peers,
    "scaling": race.scaling,
    "start-up": commands.start_up,
    "commands": commands.every_command,
    "class": commands.a_class,
    "viewer": viewer,
}

if not set(sys.argv[1:]) <= PARTS.keys():
    sys.exit(f"the parts are: {', '.join(PARTS)}")
compile_tracer()
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"\n## {name}")
        PARTS[name](Path(scratch))
