"""Keys, stored replays and pages are replaced only if we wrote them and nobody has changed them."""

import json
import shutil
from hashlib import sha256

import pytest

import tracer
from tracer import seals

LOOP = "total = 0\nfor n in (1, 2, 3, 4, 5):\n    total += n\n"
CHANGED = "x = 2\nprint('RESULT:', 1)"
UPDATE = "check", "course", "--update"


def rewrite(folder, change):
    for path in folder.rglob("*.*"):
        path.write_bytes(change(path.read_bytes()))


def with_crlf(data):
    return data.replace(b"\n", b"\r\n")


def unsealed(data):
    """A key or a replay as tracer 0.1.0 wrote it."""
    return seals.split(data).content


def with_first_seal(data):
    """A page as tracer 0.1.0 wrote it."""
    page = unsealed(data)
    return page + b"<!-- tracer site %s -->\n" % sha256(page).hexdigest().encode()


def names(folder):
    return sorted(path.stem for path in folder.iterdir())


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_key(format, write, cli, refused):
    command = "worksheet", write(LOOP), "-o", f"mine.{format}"
    key = write("My own answers.", f"mine-key.{format}")
    assert "--key" in refused(*command)
    assert cli(*command, "--key", key).returncode == 0
    key.write_bytes(with_crlf(key.read_bytes()))
    write(LOOP.replace("total", "so_far"))
    assert cli(*command).returncode == 0
    assert b"so_far" in key.read_bytes()
    key.write_bytes(key.read_bytes().replace(b"answer key", b"my key"))
    assert key.name in refused(*command)


@pytest.mark.parametrize("format", ["md", "html"])
def test_an_unsealed_key_is_replaced_if_it_can_be_made_again(format, write, cli, refused, tmp_path):
    command, key = ("worksheet", write(LOOP), "-o", f"a.{format}"), tmp_path / f"a-key.{format}"
    cli(*command, "--seed", 7, "--blanks", "25%")
    old = unsealed(key.read_bytes())
    key.write_bytes(old.replace(b"answer key", b"my key"))
    assert "--key" in refused(*command)
    key.write_bytes(with_crlf(old))
    assert cli(*command).returncode == 0
    assert b"Variant 0" in key.read_bytes()


def test_a_key_that_cannot_be_written_leaves_no_sheet(write, refused):
    write("", "file")
    assert "cannot write" in refused("worksheet", write(LOOP), "-o", "a.md", "--key", "file/a.md")


@pytest.mark.parametrize("name", ["two.md", "two.json"])
def test_notes_among_the_replays_stop_the_whole_update(name, lesson, write, refused):
    lesson("one")
    lesson("two")
    write('{"notes": "mine"}', f"course/replays/{name}")
    assert name in refused(*UPDATE)


@pytest.mark.parametrize("age", [bytes, unsealed])
@pytest.mark.parametrize("name", ["one.md", "one.json"])
def test_an_edited_replay_is_kept(name, age, lesson, cli, refused, tmp_path):
    lesson("one")
    cli(*UPDATE)
    rewrite(tmp_path / "course/replays", age)
    path = tmp_path / "course/replays" / name
    path.write_bytes(path.read_bytes().replace(b"Words.", b"My words."))
    lesson("one", naive=CHANGED)
    assert f"{name} (move it away" in cli("check", "course").stdout
    assert "move it away" in refused(*UPDATE)


@pytest.mark.parametrize("age", [bytes, unsealed])
def test_unedited_replays_are_replaced_after_a_checkout(age, lesson, cli, tmp_path):
    lesson("one")
    cli(*UPDATE)
    rewrite(tmp_path / "course/replays", lambda data: with_crlf(age(data)))
    assert cli("check", "course").returncode == 0
    lesson("one", naive=CHANGED)
    assert "--update rewrites it" in cli("check", "course").stdout
    assert "Wrote 2 files" in cli(*UPDATE).stdout
    stored = tmp_path / "course/replays/one.json"
    assert tracer.load(stored).variables_at(1) == {"x": "2"}
    assert json.loads(stored.read_bytes())["version"] == 1


def test_an_update_seals_fresh_replays_once(lesson, cli, tmp_path):
    lesson("one")
    cli(*UPDATE)
    rewrite(tmp_path / "course/replays", unsealed)
    assert "Wrote 2 files" in cli(*UPDATE).stdout
    assert "Wrote" not in cli(*UPDATE).stdout


@pytest.fixture
def site(lesson, cli, tmp_path):
    for name in ("one", "two", "three"):
        lesson(name, naive=f"{name} = 1 < 2  # note: Pages leave this out.\nprint('RESULT:', 1)")
    assert cli("site", "course", "-o", "site").returncode == 0
    return tmp_path / "site"


@pytest.mark.parametrize("age", [bytes, with_first_seal])
@pytest.mark.parametrize(
    ("course", "lessons"),
    [("other", ["four"]), ("elsewhere/course", ["four"]), ("other", ["one", "two", "three"])],
)
def test_another_courses_site_is_kept(course, lessons, age, site, lesson, refused):
    rewrite(site, age)
    for name in lessons:
        lesson(name, course=course)
    assert "another course's" in refused("site", course, "-o", "site")


@pytest.mark.parametrize("age", [bytes, with_first_seal])
def test_another_courses_pages_are_kept_without_their_index(age, site, lesson, cli, refused):
    rewrite(site, age)
    (site / "index.html").unlink()
    lesson("four", course="other")
    assert cli("site", "other", "-o", "site").returncode == 0
    assert names(site) == ["four", "index", "one", "three", "two"]
    lesson("one", course="other")
    assert "one.html" in refused("site", "other", "-o", "site")


@pytest.mark.parametrize("age", [bytes, with_first_seal])
def test_a_course_that_is_moved_retitled_and_edited_keeps_its_site(age, site, lesson, cli):
    rewrite(site, age)
    lesson("one", naive=CHANGED)
    lesson("four")
    (site.parent / "course").rename(site.parent / "renamed")
    rewrite(site.parent, with_crlf)
    assert cli("site", "renamed", "-o", "site", "--title", "New title").returncode == 0
    assert b"New title" in (site / "index.html").read_bytes()
    assert all(site.parent.name.encode() not in path.read_bytes() for path in site.iterdir())


@pytest.mark.parametrize("age", [bytes, with_first_seal])
def test_a_lesson_that_has_gone_loses_its_page_but_not_a_copy(age, site, cli):
    rewrite(site, age)
    shutil.copy(site / "two.html", site / "kept.html")
    shutil.rmtree(site.parent / "course/chapter/two")
    shutil.move(site.parent / "course", site.parent / "moved/course")
    assert cli("site", "moved/course", "-o", "site").returncode == 0
    assert names(site) == ["index", "kept", "one", "three"]


def test_a_course_in_the_same_place_may_change_entirely(site, lesson, cli):
    shutil.rmtree(site.parent / "course")
    lesson("four")
    assert cli("site", "course", "-o", "site").returncode == 0
    assert names(site) == ["four", "index"]


def test_a_broken_lessons_page_stays_with_a_course_that_moves(site, lesson, cli):
    lesson("one", naive="x = (")
    (site.parent / "course").rename(site.parent / "moved")
    assert cli("site", "moved", "-o", "site").returncode == 1
    lesson("one", naive=CHANGED, course="moved")
    assert cli("site", "moved", "-o", "site").returncode == 0
