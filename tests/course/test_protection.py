"""An output that the user names never replaces an input, a script or a part of a lesson."""

import os

import pytest

import tracer
from tests.samples import LESSONS, ROOT
from tracer.course.protection import check_output

LOOP = "total = 0\nfor n in (1, 2, 3, 4):\n    total += n\nprint('RESULT:', total)\n"
ONE = "course/chapter/one"


@pytest.fixture
def files(lesson, write):
    lesson("one", naive=LOOP)
    lesson("two")
    write(LOOP, "s.py")
    write("print(open('da' + 'ta.csv').read())", "reader.py")
    write("#!/usr/bin/env python3\nx = 1", "tool")
    write("{% include 'part.md' %}", "outline.md")
    write("{% include 'pa' ~ 'rt.md' %}", "computed.md")
    others = "other.py LOUD.PY data.csv part.md course/chapter/bare/naive.py"
    for name in (*others.split(), f"{ONE}/notes.md", f"{ONE}/data/points.csv"):
        write("x = 1", name)
    write("1,2", "course/chapter/bare/points.csv")


@pytest.mark.parametrize(
    "command",
    [
        "record s.py -o other.py",
        "record s.py -o LOUD.PY",
        "record s.py -o tool",
        "record reader.py -o data.csv",
        "export reader.py -o data.csv",
        "export s.py --library reader.py -o data.csv",
        "export s.py --template outline.md -o outline.md",
        "export s.py --template outline.md -o part.md",
        "export s.py --template computed.md -o part.md",
        f"export {ONE} -o {ONE}/lesson.md",
        f"export {ONE} -o {ONE}/LESSON.MD",
        f"export {ONE} -o {ONE}/notes.md",
        f"export {ONE} -o course/chapter/two/lesson.md",
        f"export {ONE} -o course/chapter/bare/points.csv",
        f"export s.py -o {ONE}/data/points.csv",
        f"worksheet {ONE} -o sheet.md --key {ONE}/library.py",
        f"worksheet s.py -o {ONE}/lesson.md",
        "worksheet s.py -o sheet.md --key SHEET.md",
        "diff s.py s.py --format csv -o other.py",
        f"diff s.py s.py -o {ONE}/data/points.csv",
    ],
)
def test_a_command_refuses(command, files, refused):
    assert command.split()[-1] in refused(*command.split())


def test_diff_keeps_a_file_that_only_a_submission_reads(files, write, refused, tmp_path):
    write(f"print(open({str(tmp_path / 'data.csv')!r}).read())", "student.py")
    assert "one of the inputs" in refused("diff", "s.py", "student.py", "-o", "data.csv")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize(
    ("link", "name"),
    [
        (os.symlink, "other.py"),
        (os.symlink, "course/chapter/two/lesson.md"),
        (os.symlink, f"{ONE}/data/points.csv"),
        (os.link, f"{ONE}/naive.py"),
        (os.link, f"{ONE}/notes.md"),
    ],
)
def test_a_link_is_refused_too(link, name, files, refused, tmp_path):
    link(tmp_path / name, tmp_path / "out.md")
    assert "out.md" in refused("export", ONE, "-o", "out.md")


@pytest.mark.parametrize(
    "path", [LESSONS["median"] / "lesson.md", ROOT / "tracer/render/templates/walkthrough.md"]
)
def test_what_comes_with_tracer_is_refused(path):
    with pytest.raises(tracer.TracerError, match="choose another name"):
        check_output(path)


@pytest.mark.parametrize(
    "command",
    [
        *(f"export {ONE} -o {ONE}/out.{format}" for format in ("json", "csv", "md", "html")),
        f"export {ONE} --changes -o {ONE}/out.csv",
        f"export {ONE} --template outline.md -o {ONE}/out.md",
        f"record {ONE} -o {ONE}/out.json",
        f"worksheet {ONE} -o {ONE}/out.md",
        f"worksheet {ONE} -o {ONE}/out.html",
        f"diff {ONE} s.py -o {ONE}/out.csv",
        f"diff {ONE} s.py -o {ONE}/out.json",
        "export s.py -o data.csv",
        "export s.py --template computed.md -o out.md",
        "export course/chapter/bare --template outline.md -o course/chapter/bare/out.md",
    ],
)
def test_an_earlier_export_is_replaced_even_in_a_lesson(command, files, cli, tmp_path):
    assert cli(*command.split()).returncode == 0
    output = tmp_path / command.split()[-1]
    os.utime(output, (0, 0))
    assert cli(*command.split()).returncode == 0
    assert output.stat().st_mtime > 0


@pytest.mark.parametrize(
    ("target", "output"),
    [
        ("s.py", "other.py"),
        ("s.py", f"{ONE}/lesson.md"),
        (ONE, f"{ONE}/data/points.csv"),
        ("reader.py", "data.csv"),
    ],
)
def test_the_python_interface_refuses(target, output, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trace, before = tracer.record(target), (tmp_path / output).read_bytes()
    for attempt in (trace.save, lambda path: trace.export(path, "csv")):
        with pytest.raises(tracer.TracerError, match="choose another name"):
            attempt(output)
    assert (tmp_path / output).read_bytes() == before


def test_the_python_interface_replaces_an_export_unless_the_script_read_it(
    files, record, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    tracer.record("s.py").export("out.csv")
    tracer.record("reader.py").export("out.csv")
    assert "stdout" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    with pytest.raises(tracer.TracerError, match="one of the inputs"):
        record("rows = open('out.csv').read()").export("out.csv")


def test_a_loaded_trace_goes_back_to_its_file_only_as_json(record, tmp_path):
    record(LOOP).save(path := tmp_path / "trace.json")
    tracer.load(path).export(path)
    with pytest.raises(tracer.TracerError, match="one of the inputs"):
        tracer.load(path).export(path, "csv")
    assert tracer.load(path).output == "RESULT: 10\n"
