import copy
import io
import json
import textwrap
from pathlib import Path

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

import tracer
from tests.samples import EVERYTHING, ROOT
from tracer.render.formats import render
from tracer.render.terminal.printout import print_replay
from tracer.replay.replay import Replay
from tracer.trace.loading import decode, schema


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trace")
    (folder / "script.py").write_text(textwrap.dedent(EVERYTHING))
    tracer.record(folder / "script.py").save(folder / "trace.json")
    (folder / "script.py").unlink()
    return folder / "trace.json"


def all_states(trace):
    return [trace.variables_at(step) for step in range(len(trace.steps) + 1)]


def without_order(value):
    """Versions of msgspec list alternatives in different orders."""
    if isinstance(value, dict):
        return {key: without_order(value[key]) for key in sorted(value)}
    return sorted(map(without_order, value), key=repr) if isinstance(value, list) else value


def test_the_published_schema_is_the_generated_one_and_traces_fit_it(saved):
    published = json.loads((ROOT / "docs/trace.schema.json").read_text(encoding="utf-8"))
    assert without_order(published) == without_order(json.loads(json.dumps(schema())))
    for path in (saved, ROOT / "replays/kmeans.json"):
        strict = json.loads(path.read_bytes(), parse_constant=pytest.fail)
        jsonschema.validate(strict, published)


def test_any_order_of_visits_gives_the_same_states(record):
    trace = record("row = [0] * 3000\nfor n in range(3000):\n    row[n * 7 % 3000] = n\n")
    for step in (6001, 17, 4001, 3999, 3997, 5, 5001, 2501):
        expected = [0] * 3000
        for n in range((step - 1) // 2):
            expected[n * 7 % 3000] = n
        assert trace.variables_at(step)["row"] == repr(expected)


def as_javascript_would(number):
    return int(float(number)) if float(number).is_integer() else float(number)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trace_that_another_tool_rewrote(saved, tmp_path, encoding):
    parsed = json.loads(
        saved.read_bytes(), parse_float=as_javascript_would, parse_int=as_javascript_would
    )
    rewritten = tmp_path / "rewritten.JSON"
    rewritten.write_text(
        json.dumps(parsed, indent=2, sort_keys=True), encoding=encoding, newline="\r\n"
    )
    assert all_states(tracer.load(rewritten)) == all_states(tracer.load(saved))


DAMAGE = {
    "is empty": lambda data: b" \n",
    "cut short": lambda data: data[:-300],
    "not JSON": lambda data: b"\x89PNG\r\n",
    "another kind": lambda data: b'{"cells": []}',
    "nested too deeply": lambda data: b'{"x":' + b"[" * 200_000,
    "newer tracer": lambda data: data.replace(b'"version":1', b'"version":2'),
    "object 999, which is not there": lambda data: data.replace(b",[1],", b",[999],"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_trace_gets_one_line(cause, saved, tmp_path, cli):
    (tmp_path / "bad.json").write_bytes(DAMAGE[cause](saved.read_bytes()))
    done = cli("replay", "bad.json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "bad.json" in done.stderr
    assert cause in done.stderr


def places(value, path=()):
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


REPLACEMENTS = st.integers(-21, 40) | st.sampled_from(
    [
        None,
        True,
        1.5,
        "",
        "x",
        "for",
        "true",
        "array",
        "dict",
        "str",
        10**30,
        [],
        [0],
        [3],
        [[]],
        ["x"],
        {},
        [{}],
    ]
)


@settings(max_examples=12 * settings().max_examples)
@given(data=st.data())
def test_a_mutated_trace_is_refused_or_replays(saved, data):
    trace = json.loads(saved.read_bytes())
    for _ in range(data.draw(st.integers(1, 2))):
        *path, key = data.draw(st.sampled_from(list(places(trace))))
        holder = trace
        for part in path:
            holder = holder[part]
        if data.draw(st.integers(0, 4)):
            holder[key] = copy.deepcopy(data.draw(REPLACEMENTS))
        else:
            del holder[key]
    try:
        replay = Replay(decode(json.dumps(trace).encode(), "mutant"), "mutant")
    except tracer.TracerError as error:
        assert str(error).startswith("mutant: ")
        assert "\n" not in str(error)
        return
    print_replay(Console(file=io.StringIO(), width=80), replay)
    assert all(render(replay, format) for format in ("json", "csv", "html"))


def test_a_trace_of_the_released_version_opens_whole_and_a_new_run_has_its_steps(write):
    stored = Path(__file__).with_name("released") / "version-1.json"
    exported = json.loads(stored.read_text(encoding="utf-8"))
    source = exported["recording"]["files"][0]
    old, new = tracer.load(stored), tracer.record(write(source["source"], source["name"]))
    for step, stored_step in zip(
        msgspec.to_builtins(list(old.steps)), exported["steps"], strict=True
    ):
        # That version also listed the values that an element passed through within one step.
        for each in (step, stored_step):
            each["changes"] = {change["target"]: change["new"] for change in each["changes"]}
        assert step == stored_step
    for number in range(1, len(old.steps) + 1):
        assert new.variables_at(number) == old.variables_at(number)
    assert len(new.steps) == len(old.steps)
