import asyncio
import functools
import random

import pytest

import tracer
from tests.samples import EVERYTHING, HOSTILE, REVERSAL
from tests.viewer.driving import check_snapshot, drive
from tracer.trace.format import Lesson
from tracer.viewer import app, keys
from tracer.viewer.app import Viewer
from tracer.viewer.picker import Picker


@functools.cache
def lesson(name):
    return tracer.record(name)._replay


SCREENS = {
    "update-centroids-table": ("update-centroids", (80, 24), "l l l l l enter l"),
    "assign-to-centroids-wide": ("assign-to-centroids", (160, 45), ": 1 8 enter"),
    "kmeans-inner-loop": ("kmeans", (160, 45), "l l l l l enter l l enter l l"),
    "merge-sort-tree": ("merge-sort", (80, 24), "l"),
    "edit-distance-three-columns": ("edit-distance", (200, 60), ": 4 3 enter"),
    "lesson-text": ("update-centroids", (80, 24), "t"),
    "help": ("median", (80, 24), "?"),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(name):
    target, size, pressed = SCREENS[name]
    check_snapshot(name, drive(Viewer(lesson(target)), *pressed.split(), size=size))


def test_screen_of_linked_objects(record):
    check_snapshot("reversal", drive(Viewer(record(REVERSAL)._replay, step=36)))


@pytest.mark.parametrize(
    ("target", "pressed", "steps"),
    [
        ("update-centroids", "G", (47, 47)),
        ("update-centroids", "G g j", (2, 2)),
        ("update-centroids", ": 1 3 enter n n p", (16, 20)),
        ("update-centroids", ": 1 3 enter u u", (6, 35)),
        ("update-centroids", ": 1 5 enter l", (16, 16)),
        ("update-centroids", ": 1 6 enter h", (15, 15)),
        ("update-centroids", ": 5 enter s s S", (6, 6)),
        ("update-centroids", "v c enter ] ] [", (22, 22)),
        ("update-centroids", ": 9 enter v s u m s enter", (13, 13)),
        ("update-centroids", "r 1 0 enter r 1 0 enter", (15, 15)),
        ("update-centroids", "/ 2 1 . 0 enter ;", (34, 34)),
        ("update-centroids", ": 9 9 9 enter", (1, 1)),
        ("merge-sort", ": 5 enter o", (49, 49)),
        ("merge-sort", ": 7 enter O", (49, 49)),
    ],
)
def test_moving(target, pressed, steps):
    viewer = Viewer(lesson(target))
    drive(viewer, *pressed.split())
    assert (viewer.cursor.card.first, viewer.cursor.card.last) == steps


def test_playing_stops_at_the_end(monkeypatch):
    async def until_it_stops(pilot):
        while "playing" in str(pilot.app.query_one("#header").render()):
            await asyncio.sleep(0.01)

    monkeypatch.setattr(app, "PLAY_SECONDS", 0.001)
    assert "card 9 of 9" in drive(Viewer(lesson("median")), "space", until_it_stops)


def test_stepping_through_the_numpy_version_and_back():
    there = drive(Viewer(lesson("update-centroids")), *"llwlllll")
    assert ("library.py" in there, "counts ← array([[3], [3]])" in there) == (True, True)
    assert "card 3 of 12" in drive(Viewer(lesson("update-centroids")), *"llwlllllw")


def test_the_mouse():
    def click(x, y):
        return lambda pilot: pilot.click(offset=(x, y))

    assert "card 2 of 12" in drive(Viewer(lesson("update-centroids")), click(3, 23))
    assert "› pass 4" in drive(Viewer(lesson("update-centroids")), *"lllll", click(4, 16))


def test_resizing_redraws():
    screen = drive(Viewer(lesson("median")), lambda pilot: pilot.resize_terminal(160, 45))
    assert all(
        title in screen for title in ("naive.py", "With NumPy", "variables", "output so far")
    )


def test_a_plot_picked_by_a_key(record):
    screen = drive(Viewer(record("heights = [1, 3, 2]")._replay), "c")
    assert "███" in screen


@pytest.mark.parametrize("size", [(20, 6), (80, 24), (200, 60)])
@pytest.mark.parametrize(
    "source",
    [EVERYTHING, HOSTILE, "", "while True: pass"],
    ids=["rich", "hostile", "empty", "endless"],
)
def test_no_key_breaks_it(source, size, record):
    names = [key.names.split(",")[0] for key in keys.KEYS if key.action != "quit"]
    pressed = random.Random(size[0]).choices([*names, "n", "3", "enter", "enter"], k=25)
    viewer = Viewer(record(source, max_steps=300)._replay)
    assert len(drive(viewer, *pressed, size=size).splitlines()) == size[1]


def test_the_picker():
    picker = Picker(
        [Lesson("one", "[First]", chapter="A"), Lesson("two", "Second", "Its summary.", "B")]
    )
    screen = drive(picker, "j")
    assert "[First]" in screen
    assert "Its summary." in screen
    picker = Picker([Lesson("one", "First"), Lesson("two", "Second")])
    drive(picker, "down", "enter")
    assert picker.return_value == 1
