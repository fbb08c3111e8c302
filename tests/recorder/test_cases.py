"""Scripts of the kinds that break tracers, with values that their variables must pass through."""

import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

import tracer

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def holds(wanted, value):
    """None means unbound, and a leading ~ means "contains"."""
    if wanted is None or value is None:
        return wanted is value
    return wanted[1:] in value if wanted.startswith("~") else wanted == value


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name, tmp_path):
    script, saved = CASES / f"{name}.py", tmp_path / "trace.json"
    typed = script.with_suffix(".stdin")
    plain, traced = (
        subprocess.run(
            [sys.executable, "-B", *command],
            input=typed.read_bytes() if typed.exists() else b"",
            capture_output=True,
        )
        for command in ([script], ["-m", "tracer", "record", script, "-o", saved])
    )
    assert (traced.stdout, traced.stderr, traced.returncode) == (
        plain.stdout,
        plain.stderr,
        plain.returncode,
    )
    trace = tracer.load(saved)
    states = [trace.variables_at(number) for number in range(1, len(trace.steps) + 1)]
    for variable, wanted in EXPECTED[name].items():
        history = iter(value for value, _ in groupby(state.get(variable) for state in states))
        assert all(any(holds(each, value) for value in history) for each in wanted), variable
    for format in ("json", "csv", "md", "html"):
        trace.export(tmp_path / f"export.{format}")
    assert len(tracer.load(tmp_path / "export.json").steps) == len(trace.steps)
