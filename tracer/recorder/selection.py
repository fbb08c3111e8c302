"""What to trace of a program, and where the program's own files are."""

from pathlib import Path
from typing import NamedTuple

MAX_SEED = 2**32 - 1
"""NumPy's global generator takes no more."""
_REPOSITORY_MARKS = (".git", "pyproject.toml")


class Selection(NamedTuple):
    """With none of these, a script is run and traced whole."""

    calls: tuple[str, ...] = ()
    """One statement each, to run once the script has loaded."""
    module: str = ""
    """The name by which Python finds the program, from the working directory."""
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    random_seed: int | None = None


class ImportPlan(NamedTuple):
    """How a file is imported."""

    name: str
    root: Path
    """The folder that comes first on the import path."""
    last_folders: tuple[Path, ...]
    """Those that come after all the usual ones."""
    project: Path
    """The files under this folder are the program's own."""


def import_plan(script: Path, selection: Selection, folder: Path | None) -> ImportPlan:
    """A file is imported under its full name, from the first folder above it that is no package."""
    if selection.module:
        root = (folder or Path()).resolve()
        return ImportPlan(selection.module, root, (), root)
    script = script.absolute()
    own = root = script.parent.resolve()
    levels = _levels_of_relative_imports(script)
    parts = [] if script.stem == "__init__" else [script.stem.replace(".", "_")]
    while root.name and "." not in root.name and (levels > 0 or (root / "__init__.py").is_file()):
        parts.insert(0, root.name)
        root, levels = root.parent, levels - 1
    marked = (
        each
        for each in (root, *root.parents)
        if any((each / mark).exists() for mark in _REPOSITORY_MARKS)
    )
    project = next(marked, root)
    last = tuple(each for each in dict.fromkeys((own, project)) if each != root)
    return ImportPlan(".".join(parts) or "script", root, last, project)


def _levels_of_relative_imports(script: Path) -> int:
    """Folders that these reach are packages, with or without an `__init__.py`."""
    import ast
    import warnings

    with warnings.catch_warnings(action="ignore"):
        nodes = ast.walk(ast.parse(script.read_bytes()))
    return max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)
