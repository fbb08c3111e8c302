"""Every command and Python entry point, on a lesson and on programs that nothing was tuned to."""

import shutil
import sys
from pathlib import Path
from time import perf_counter

from tests.benchmarks.measuring import TRACER, measure, print_heading, print_row
from tracer.course.folders import bundled_course

UNTUNED = Path(__file__).with_name("untuned")
SIZES = {"bank": (12_000, 120_000), "queens": (27, 270)}
LESSON = bundled_course() / "clustering" / "kmeans"
BASELINE = "import numpy, rich.console, rich.syntax, rich.table"


def _lesson_folder(scratch, name, size):
    """A course of one lesson, so that `check` and `site` can be timed too."""
    folder = scratch / f"{name}-{size}" / "chapter" / name
    folder.mkdir(parents=True)
    source = (
        (UNTUNED / f"{name}.py")
        .read_text()
        .replace("import sys\n", f"import sys\nsys.argv[1:] = [{size}]\n")
    )
    (folder / "naive.py").write_text(source)
    return folder


def _commands(folder, scratch):
    saved, course = scratch / "trace.json", folder.parent.parent

    def python(code):
        return [sys.executable, "-c", f"import sys, tracer; {code}", folder, saved]

    return {
        "record": [*TRACER, "record", folder / "naive.py", "-o", saved],
        "tracer.record": python("tracer.record(sys.argv[1])"),
        "tracer.load": python("tracer.load(sys.argv[2]).cards()"),
        "replay --print": [*TRACER, "replay", saved, "--print"],
        **{
            f"export {each}": [*TRACER, "export", saved, "--format", each]
            for each in ("md", "html", "csv", "json")
        },
        "worksheet": [*TRACER, "worksheet", saved, "-o", scratch / "sheet.html"],
        "quiz": [*TRACER, "quiz", saved],
        "diff": [*TRACER, "diff", saved, folder],
        "check": [*TRACER, "check", course],
        "site": [*TRACER, "site", course, "-o", scratch / f"site-{course.name}"],
    }


def every_command(scratch):
    lesson = shutil.copytree(LESSON, scratch / "lesson" / "chapter" / "kmeans")
    folders = {"lesson": lesson}
    for name, sizes in SIZES.items():
        for label, size in zip(("100,000", "million"), sizes, strict=True):
            folders[f"{name}, {label}"] = _lesson_folder(scratch, name, size)
    costs = {}
    for folder in folders.values():
        for name, command in _commands(folder, scratch).items():
            costs.setdefault(name, []).append(
                measure(*command, statuses=(0, 1) if name in ("check", "site") else (0,))
            )
    print_heading("CPU s / peak MB", *folders, "worst growth")
    for name, row in costs.items():
        pairs = (row[1:3], row[3:5])
        growth = max(large[at] / small[at] for small, large in pairs for at in (0, 2))
        print_row(
            name, *(f"{cost.cpu:.2f} / {cost.megabytes:.0f}" for cost in row), f"{growth:.1f}×"
        )


def start_up(scratch):
    baseline = measure(sys.executable, "-c", BASELINE, repeats=5).cpu
    print_heading("command", "CPU s", f"against `{BASELINE}`")
    for words in ("--help", "list", "replay update-centroids --print", "replay kmeans --print"):
        cpu = measure(*TRACER, *words.split(), repeats=5).cpu
        print_row(f"`tracer {words}`", f"{cpu:.2f}", f"{cpu / baseline:.2f}×")


def a_class(scratch):
    folder, reference = scratch / "class", bundled_course() / "clustering/update-centroids/naive.py"
    folder.mkdir()
    edits = [
        ("sums", "totals"),
        ("[i][1]", "[i][0]"),
        ("len(points)", "len(points) - 1"),
        ("+= 1", "+= 2"),
    ]
    for number in range(200):
        (folder / f"{number}.py").write_text(
            reference.read_text().replace(*edits[number % len(edits)])
        )
    start = perf_counter()
    for script in folder.iterdir():
        measure(sys.executable, script)
    plain = perf_counter() - start
    ours = measure(*TRACER, "diff", reference, folder, statuses=(1,)).wall
    print_heading("200 submissions", "plain Python, in turn", "tracer diff", "ratio")
    print_row("wall-clock s", f"{plain:.1f}", f"{ours:.1f}", f"{ours / plain:.1f}×")
