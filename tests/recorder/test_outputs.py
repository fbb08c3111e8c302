"""A file that the script uses is never taken for the command's output."""

import os
import py_compile

import pytest

from tracer import TracerError
from tracer.course.documents import document_of
from tracer.course.targets import Target
from tracer.recorder import outputs
from tracer.recorder.run import RunOptions, run_script

USES = {
    "open": "open('data.csv').read()",
    "opened and not read": "open('data.csv', 'rb').close()",
    "opened to append": "open('data.csv', 'a').close()",
    "pathlib": "import pathlib; pathlib.Path('data.csv').read_bytes()",
    "os.open": "import os; os.open(b'data.csv', os.O_RDONLY)",
    "FileIO": "import io; io.FileIO('data.csv').close()",
    "NumPy": "import numpy; numpy.loadtxt('data.csv', delimiter=',')",
    "after chdir": "import os; os.mkdir('sub'); os.chdir('sub'); open('../data.csv').close()",
    "a copy": "import shutil; shutil.copy2('data.csv', 'copy.csv')",
    "just before a sudden end": "import os; open('data.csv').close(); os._exit(0)",
    "written": "open('data.csv', 'w').write('3,4')",
    "moved away": "import os; os.rename('data.csv', 'old.csv')",
}


@pytest.fixture(params=["the system's watch", "the child's watch"])
def run(request, write, tmp_path, monkeypatch):
    if request.param == "the child's watch":
        monkeypatch.setattr(outputs, "_ask_kernel", lambda *_: None)
    write("1,2\n", "data.csv")

    def run(source, output="data.csv", stdin=b""):
        options = RunOptions(stdin=stdin, folder=tmp_path, outputs=(tmp_path / output,))
        return run_script(write(source), options)

    return run


@pytest.mark.parametrize("use", USES)
def test_a_used_file_is_refused(use, run):
    with pytest.raises(TracerError, match=r"data\.csv: .*; choose another name$"):
        run(USES[use])


@pytest.mark.parametrize("link", [os.link, os.symlink] if os.name == "posix" else [os.link])
def test_under_another_name(link, run, tmp_path):
    link(tmp_path / "data.csv", tmp_path / "link.csv")
    with pytest.raises(TracerError, match="one of the inputs"):
        run("open('link.csv').close()")
    with pytest.raises(TracerError, match="one of the inputs"):
        run("open('data.csv').close()", "link.csv")


def test_a_file_that_the_script_makes(run):
    with pytest.raises(TracerError, match="the script writes to this file"):
        run("open('new.csv', 'w').close()", "new.csv")


def test_a_module_that_is_imported_from_its_bytecode(run, write):
    py_compile.compile(write("x = 1", "site-packages/module.py"))
    with pytest.raises(TracerError, match="one of the inputs"):
        run(
            "import sys; sys.path.append('site-packages'); import module", "site-packages/module.py"
        )


def test_standard_input(run, tmp_path):
    with pytest.raises(TracerError, match="one of the inputs"):
        run("input()", stdin=tmp_path / "data.csv")


@pytest.mark.parametrize("output", ["data.csv", "new.csv", os.devnull])
def test_a_file_that_is_left_alone_may_be_replaced(output, run):
    source = "import os\nos.stat('data.csv'), os.listdir()\nopen('other.csv', 'w').write('x')"
    assert run(source, output).end == {"reason": "finished"}


def test_the_numpy_version_is_watched_too(write, tmp_path):
    target = Target(write("x = 1"), library=write("open('data.csv').close()", "library.py"))
    options = RunOptions(stdin=b"", folder=tmp_path, outputs=(write("1,2", "data.csv"),))
    with pytest.raises(TracerError, match="one of the inputs"):
        document_of(target, options)
