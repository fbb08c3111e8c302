"""The examples in the README and docs/ are run, page by page, each in a folder of its own.

A block with a title is a file. In a `console` block, the lines after a command are among those
that it prints. Any other `python` block is run.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from asyncio import run

import pytest

from tests.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*)")?\n((?:.*\n)*?)```$', re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, cli, write, tmp_path):
    text = page.read_text(encoding="utf-8")
    if page.name == "README.md":
        shutil.copytree(ROOT / "algorithms", tmp_path / "algorithms")
    for language, title, body in BLOCK.findall(text):
        if title:
            write(body, title)
        elif language == "python":
            subprocess.run([sys.executable, "-c", body], cwd=tmp_path, check=True)
        elif language == "console":
            for example in body.split("$ tracer ")[1:]:
                command, *expected = example.splitlines()
                done = cli(*shlex.split(command, comments=True))
                assert done.returncode == command.endswith("# exit 1"), done.stderr
                assert set(expected) <= set(done.stdout.splitlines()), done.stdout
    prose = re.sub("`.*?`", "", BLOCK.sub("", text))
    for address in re.findall(r"\]\(([^)#]+)", prose):
        assert address.startswith("https://") or (page.parent / address).exists(), address


def test_the_picture_is_of_todays_viewer():
    def words(svg):
        return re.findall(r"[\w.]+", re.sub(r"(?s)<style>.*?</style>|<[^>]*>|&#160;", " ", svg))

    drawn = run(runpy.run_path(str(ROOT / "docs/pictures.py"))["picture"]())
    assert words(drawn) == words((ROOT / "docs/replay.svg").read_text(encoding="utf-8"))
