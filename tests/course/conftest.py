import pytest


@pytest.fixture
def lesson(write):
    def lesson(
        name,
        naive="print('RESULT:', 1)",
        library="print('RESULT:', 1)",
        text="Words.",
        course="course",
    ):
        for file, content in (("naive.py", naive), ("library.py", library), ("lesson.md", text)):
            path = write(content, f"{course}/chapter/{name}/{file}")
        return path.parent

    return lesson


@pytest.fixture
def refused(cli, tmp_path):
    """Runs a command that must be refused in one line, with every file left as it was."""

    def files():
        paths = (path for path in tmp_path.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def refused(*arguments):
        before, done = files(), cli(*arguments)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stdout + done.stderr
        assert files() == before
        return done.stderr

    return refused
