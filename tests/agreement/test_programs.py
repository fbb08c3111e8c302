"""The two ways of recording agree on the project's programs, and on some that it did not write."""

from pathlib import Path

import pytest

from tests.agreement.programs import compare_folder
from tests.agreement.recording import record_by
from tracer.course.folders import bundled_course, find_lessons
from tracer.recorder.protocol import CHECKED

TESTS = Path(__file__).parents[1]


def assert_all_agree(outcomes, at_least):
    outcomes = list(outcomes)
    assert [each for each in outcomes if each.verdict in ("differ", "varies")] == []
    assert sum(each.verdict == "agree" and each.shortcut_steps > 0 for each in outcomes) >= at_least


@pytest.mark.parametrize(
    ("folder", "at_least"),
    [
        (bundled_course(), 60),
        (TESTS / "benchmarks" / "workloads", 12),
        (TESTS / "benchmarks" / "untuned", 2),
        (TESTS / "teach" / "submissions", 9),
    ],
    ids=["lessons", "workloads", "untuned", "submissions"],
)
def test_the_projects_programs(folder, at_least):
    assert_all_agree(compare_folder(folder, jobs=1, max_steps=2000), at_least)


@pytest.mark.parametrize("module", ["difflib", "fractions", "heapq", "statistics", "pickletools"])
def test_the_doctests_of_a_standard_module(module):
    assert_all_agree(
        compare_folder(None, [module], how="doctests", jobs=1, max_steps=5000, timeout=120), 1
    )


def test_no_lesson_leaves_the_budget_for_comparing_everything():
    for lesson in find_lessons(bundled_course()):
        work = record_by(CHECKED, lesson.path / "naive.py").work
        assert work["within_budget"], lesson.name
        assert (work["compiled_steps"], work["refused_lines"]) == (0, [])
