import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import tracer

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def write(tmp_path):
    def write(source, name="script.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8", newline="")
        return path

    return write


@pytest.fixture
def record(write):
    return lambda source, **options: tracer.record(write(source), **options)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command, in the test's own folder."""

    def cli(*arguments, stdin="", **environment):
        return subprocess.run(
            [sys.executable, "-m", "tracer", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, "COLUMNS": "80", "PYTHONIOENCODING": "utf-8", **environment},
            timeout=120,
        )

    return cli
