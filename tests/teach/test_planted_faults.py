"""One fault at a time is planted in each bundled lesson, and `diff` must find it."""

import ast
import random
import re
from itertools import zip_longest

import pytest

import tracer
from tests.samples import LESSONS
from tracer.parallel import for_each
from tracer.teach.feedback import Marker

FAULTS_PER_LESSON = 6
OPERATORS = {" + ": " - ", " - ": " + ", " * ": " + ", " / ": " * ", " += ": " -= ",
             " < ": " > ", " > ": " < ", " <= ": " > ",
             " == ": " != ", " // ": " % ", " ** 2": " ** 3"}  # fmt: skip


def faults(source):
    """Each is a line's index and its new text: an operator, a bound, an index or a start value."""
    for index, whole in enumerate(source.splitlines()):
        line = whole.partition("  #")[0]
        for old, new in OPERATORS.items():
            yield from (
                (index, line[: each.start()] + new + line[each.end() :])
                for each in re.finditer(re.escape(old), line)
            )
        edits = (
            (r"(range\(.*)\):$", r"\1 - 1):"), (r"range\((\w+|len\(\w+\))\)", r"range(1, \1)"),
            (r"\[([a-z]\w*)\]", r"[\1 - 1]"), (r"\]\[1\]", "][0]"),
            (r"= 0(\.0)?$", "= 1"), (r"\[0\] \*", "[1] *"),
        )  # fmt: skip
        yield from (
            (index, changed)
            for old, new in edits
            if (changed := re.sub(old, new, line, count=1)) != line
        )


def renamed(source, chooser):
    """Its variables and functions trade names or get new ones. Every line keeps its place."""
    tree = ast.parse(source)
    names = sorted(
        {
            node.id
            for node in ast.walk(tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        }
        | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        | {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    )
    others = chooser.sample(names + [f"name{at}" for at in range(len(names))], len(names))
    new = dict(zip(names, others, strict=True))
    return re.sub(r'"[^"]*"|\.\w+|\w+', lambda word: new.get(word[0], word[0]), source)


def first_wrong_line(reference, faulty):
    """Without renaming, and with the same statements, this is plain to see."""
    for one, other in zip_longest(reference.steps, faulty.steps):
        if one != other:
            return (other or one).line
    return None


def outcomes(name, folder):
    source, chooser = (LESSONS[name] / "naive.py").read_text(encoding="utf-8"), random.Random(name)

    def run(text):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "naive.py").write_text(text, encoding="utf-8")
        return tracer.record(folder / name / "naive.py", max_steps=3000)

    reference = run(source)
    marker = Marker(reference._replay, name)
    assert marker.compare(name, run(renamed(source, chooser))._replay).verdict == "same", name
    found, every = [], sorted(set(faults(source)))
    for index, line in chooser.sample(every, min(len(every), FAULTS_PER_LESSON)):
        lines = source.splitlines()
        lines[index] = line
        faulty = run("\n".join(lines))
        if marker.compare(name, faulty._replay).verdict in ("differs", "error"):
            right = index + 1, first_wrong_line(reference, faulty)
            for trace in (faulty, run(renamed("\n".join(lines), chooser))):
                blamed = marker.compare(name, trace._replay).line
                found.append((blamed in right, name, line, blamed))
    return found


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_nine_faults_in_ten_are_traced_and_no_renaming_is_flagged(tmp_path):
    found = [
        each
        for lesson in for_each(lambda name: outcomes(name, tmp_path), list(LESSONS), lambda: None)
        for each in lesson
    ]
    missed = [each for each in found if not each[0]]
    print(f"{len(found) - len(missed)} of {len(found)} traced; missed: {missed}")
    assert len(found) > 200
    assert len(missed) <= len(found) / 10
