"""Recording every program in a folder with full comparison and with shortcuts."""

import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tests.agreement.recording import first_difference, record_by
from tracer.errors import TracerError
from tracer.recorder import protocol

# It stands at the top of the folder, so that all the files beneath count as the script's own.
DRIVER_NAME = "_agreement_driver.py"
DRIVER = """\
import doctest, importlib.util, os, random, runpy, sys
how, sys.argv = sys.argv[1], sys.argv[2:]
path = os.path.abspath(sys.argv[0])
sys.path.append(os.path.dirname(path))
random.seed(1)
if b"numpy" in open(path, "rb").read():
    __import__("numpy.random").random.seed(1)
if how == "doctests":
    name = os.path.relpath(path, sys.path[0]).removesuffix(".py").replace(os.sep, ".")
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    doctest.testmod(module)
else:
    runpy.run_path(path, run_name="__main__")
"""


class Outcome(NamedTuple):
    """`verdict` is agree, differ, varies (from run to run, by either method) or idle."""

    name: str
    verdict: str
    steps: int = 0
    shortcut_steps: int = 0
    remark: str = ""


def compare_program(root, how, method, limits, name):
    def record(method):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            arguments = how, str(root / name)
            return record_by(
                method, root / DRIVER_NAME, arguments=arguments, folder=Path(folder), **limits
            )

    full = record(protocol.FULL_COMPARISON)
    end, history = full.trace.end, full.history
    if end.reason == "limit" and "steps" not in end.message:
        return Outcome(name, "idle", remark=end.message)
    if end.reason == "exception" and how == "doctests":
        return Outcome(name, "idle", remark=end.message)
    own = [step for step in range(1, len(history) + 1) if history.statement(step).file]
    if not any(
        history.stint(step).call.function.kind != "class"
        and history.statement(step).kind not in ("module", "import", "def", "class", "if")
        for step in own
    ):
        return Outcome(name, "idle", remark="it only defines things")
    quick = record(method)
    remark = first_difference(history, quick.history)
    if remark and first_difference(history, record(protocol.FULL_COMPARISON).history):
        return Outcome(name, "varies", remark=remark)
    if quick.work.get("refused_lines") or quick.work.get("late_changes"):
        remark = remark or f"a shortcut failed its check: {quick.work}"
    if quick.trace.end != end:
        remark = remark or f"{end} against {quick.trace.end}"
    unchecked = max(len(history) - quick.work.get("fallbacks", len(history)), 0)
    return Outcome(name, "differ" if remark else "agree", len(history), unchecked, remark or "")


def _compare_or_explain(compare, name):
    try:
        return compare(name)
    except TracerError as error:
        return Outcome(name, "differ", remark=str(error))


def compare_folder(
    folder, modules=(), *, how="main", method=protocol.SHORTCUTS, only="*.py", jobs=None, **limits
):
    """Yields an outcome a program. They run from a copy, so the folder is left as it is.

    `modules` are of the standard library, and join the copy under other names.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve() / "programs"
        root.mkdir()
        if folder:
            shutil.copytree(folder, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
        for module in modules:
            shutil.copy(find_spec(module).origin, root / f"copy_of_{module.replace('.', '_')}.py")
        names = sorted(each.relative_to(root).as_posix() for each in root.rglob(only))
        (root / DRIVER_NAME).write_text(DRIVER, encoding="utf-8")
        compare = partial(_compare_or_explain, partial(compare_program, root, how, method, limits))
        if jobs == 1:
            yield from map(compare, names)
            return
        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(compare, names)
