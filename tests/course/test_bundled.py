"""The bundled course."""

import io
import re
from html.parser import HTMLParser

import pytest
from rich.console import Console

import tracer
from tests.samples import LESSONS, ROOT
from tracer.render.terminal.printout import print_replay

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-?\d+)?")


def test_check_passes_and_every_replay_is_stored_and_fresh(cli):
    done = cli("check", ROOT / "algorithms")
    assert (done.returncode, done.stdout) == (
        0,
        f"{len(LESSONS)} lessons: {len(LESSONS)} passed, 0 failed\n",
    )
    assert len(LESSONS) >= 30
    stored = {path.name for path in (ROOT / "replays").iterdir()}
    assert stored == {f"{name}.{format}" for name in LESSONS for format in ("json", "md")}


@pytest.mark.parametrize("name", LESSONS)
def test_lesson(name):
    trace = tracer.load(ROOT / "replays" / f"{name}.json")
    replay, text = trace._replay, trace._replay.lesson.text
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        "By hand",
        "With NumPy",
        "Implementation notes",
        "See also",
    ]

    printed = io.StringIO()
    print_replay(Console(file=printed, width=80), replay)
    assert max(map(len, printed.getvalue().splitlines())) <= 80

    values = [
        value for step in range(len(trace.steps) + 1) for value in trace.variables_at(step).values()
    ]
    results = [step.result or "" for step in trace.steps]
    recorded = set(
        map(
            float,
            NUMBER.findall(" ".join([*values, *results, trace.output, replay.run.sources[0].text])),
        )
    )
    for figure in NUMBER.findall(text.split("## ")[1].replace("− ", "").replace("−", "-")):
        digits = len(figure.partition(".")[2])
        assert any(
            round(each, digits) == float(figure) if digits else each == int(figure)
            for each in recorded
        ), figure

    linked = {
        link.array
        for entry in replay.entries()
        for card in (entry.card, *(loop for _, loop in entry.inner))
        for link in replay.show(card, 80).links
    }
    assert set(replay.settings.links.values()) <= linked
    assert len(replay.pictures(len(trace.steps))) == len(replay.settings.plots)


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.addresses = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.addresses += [dict(attrs)["href"]] if tag == "a" else []


def test_the_site_has_no_broken_link_and_no_large_page(cli, tmp_path):
    assert cli("site", "-o", "site").returncode == 0
    pages = {path.name: path for path in (tmp_path / "site").iterdir()}
    assert pages.keys() == {"index.html", *(f"{name}.html" for name in LESSONS)}
    for path in pages.values():
        assert {address for address in Links(path).addresses if address[0] != "#"} <= pages.keys()
        assert path.stat().st_size < 200_000
    assert Links(pages["index.html"]).addresses[:2] == ["mean-variance.html", "median.html"]
    assert {"kmeans-one-iteration.html", "assign-to-centroids.html"} <= set(
        Links(pages["update-centroids.html"]).addresses
    )
