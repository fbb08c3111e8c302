"""An instructor's own course."""

import pytest

import tracer


def test_check_reports_each_fault_and_goes_on(lesson, write, cli):
    write("ONE = 1", "course/shared_names.py")
    lesson(
        "good",
        naive="from shared_names import ONE\nprint('RESULT:', ONE)",
        text="[x](../mismatch/lesson.md)",
    )
    lesson("mismatch", library="print('RESULT:', 2)")
    lesson("raises", naive="1 / 0")
    lesson("unparsable", naive="x = (")
    lesson("link", text="See [that](../god/lesson.md).")
    lesson("key", text="---\nhied: [x]\n---\n")
    lesson("name", text="---\nhide: [nothing]\n---\n")
    done = cli("check", "course")
    assert done.returncode == 1
    for words in (
        "FAIL mismatch: The results differ", "FAIL raises: naive.py failed: ZeroDivisionError",
        "SyntaxError", "FAIL link: broken cross-reference: ../god/lesson.md; did you mean good?",
        "unknown key `hied` in the front matter; did you mean hide?",
        "no variable is named nothing",
        "7 lessons: 1 passed, 6 failed",
    ):  # fmt: skip
        assert words in done.stdout


def test_stale_replays(lesson, cli, tmp_path):
    lesson("third", naive="x = 1 / 3\nprint('RESULT:', 1)")
    assert cli("check", "course", "--update").returncode == 0
    stored = tmp_path / "course/replays/third.json"
    written = stored.read_bytes()
    stored.write_bytes(written.replace(b"0.3333333333333333", b"0.33333333333333337"))
    assert cli("check", "course").returncode == 0
    stored.write_bytes(written)
    lesson("third", naive="x = 2 / 3\nprint('RESULT:', 1)")
    assert "stale replay: third.json" in cli("check", "course").stdout
    assert cli("check", "course", "--update").returncode == 0
    assert tracer.load(stored).variables_at(1) == {"x": repr(2 / 3)}


@pytest.mark.parametrize(
    ("front", "words"),
    [
        ("fold: sometimes", "key `fold`"),
        ("plots:\n  - {kind: pie, variable: x}", "key `plots`"),
        ("title: Fine\nhide: [x", "key `hide`"),
        ("order: first", "key `order`"),
        ("- a list", "lines of `key: value`"),
    ],
)
def test_a_mistake_in_front_matter_names_the_file_and_the_key(front, words, lesson, cli):
    done = cli("replay", lesson("one", text=f"---\n{front}\n---\n"))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "lesson.md" in done.stderr
    assert words in done.stderr


def test_a_lesson_as_people_save_it(lesson):
    text = "---\nTitle: Café\nhide: y, no\nplots:\n\t- {kind: line, variable: x}\n---\nWords.\n"
    folder = lesson("my lesson é", naive="x = y = no = 1")
    (folder / "lesson.md").unlink()
    (folder / "Lesson.MD").write_text(text, encoding="utf-8-sig", newline="\r\n")
    (folder / "naive.py").rename(folder / "NAIVE.PY")
    trace = tracer.record(folder)
    assert (trace._replay.title, trace._replay.summary, trace.cards()[0].title) == (
        "Café",
        "Words.",
        "x ← 1",
    )


def test_site_replaces_and_removes_only_what_it_wrote(lesson, write, cli, tmp_path):
    lesson("one")
    gone = lesson("two")
    mine = write("mine", "site/notes.html")
    assert cli("site", "course", "-o", "site").returncode == 0
    gone.rename(tmp_path / "elsewhere")
    assert cli("site", "course", "-o", "site").returncode == 0
    assert sorted(path.name for path in mine.parent.iterdir()) == [
        "index.html",
        "notes.html",
        "one.html",
    ]
    edited = write(
        (tmp_path / "site/one.html").read_text(encoding="utf-8").replace("Words", "Mine"),
        "site/one.html",
    )
    assert cli("site", "course", "-o", "site").returncode == 2
    assert "Mine" in edited.read_text(encoding="utf-8")


def test_one_broken_lesson_does_not_stop_the_site(lesson, cli, tmp_path):
    lesson("broken", naive="x = (")
    lesson("index")
    assert cli("site", "course", "-o", "site").returncode == 1
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == [
        "chapter-index.html",
        "index.html",
    ]


def test_new_never_overwrites(cli):
    assert cli("new", "first: steps").returncode == 0
    assert "1 passed" in cli("check").stdout
    assert cli("new", "first: steps").returncode == 2
