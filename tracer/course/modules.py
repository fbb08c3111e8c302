"""Finding the file that `python -m` would run, without importing anything."""

import pkgutil
import sys
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from tracer.course.folders import did_you_mean
from tracer.errors import TracerError
from tracer.trace.names import RUNNER_PREFIX


def find_module(name: str, folder: Path, is_called: bool) -> Path:
    """Its source, if that is under the folder; else a path with no file, which stands for it.

    A package is run by its `__main__.py`, and called into by its `__init__.py`.
    """
    if name.endswith(".py") and (folder / name).is_file():
        raise TracerError(f"-m {name}: this is a file; leave out -m, or give a module's name")
    if not all(part and not {"/", "\\"} & set(part) for part in name.split(".")):
        raise TracerError(f"-m {name}: give a module's name, such as shop.till")
    folder = folder.resolve()
    top, *inner = name.split(".")
    spec, is_own = _find_top(top, folder)
    found = top
    for part in inner:
        spec, found = _find_within(spec, part, name, found), f"{found}.{part}"
    if spec is None:
        hint = did_you_mean(name, _modules_in([str(folder)]) + _modules_in(sys.path))
        raise TracerError(f"-m {name}: no such module{hint}")
    if spec.submodule_search_locations is not None and not is_called:
        spec = PathFinder.find_spec("__main__", list(spec.submodule_search_locations))
        if spec is None:
            raise TracerError(f"-m {name}: this package has no __main__.py; name a module in it")
    if is_own and spec.origin and spec.origin.endswith(".py"):
        return Path(spec.origin)
    if is_called:
        raise TracerError(f"-m {name}: --call needs a source file under the working directory")
    return folder / f"{RUNNER_PREFIX}{name}"


def _find_top(name: str, folder: Path) -> tuple[ModuleSpec | None, bool]:
    """Also whether it is in the folder. One with no `__init__.py` yields to an installed module."""
    if spec := BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name):
        return spec, False
    own = PathFinder.find_spec(name, [str(folder)])
    if own and own.origin:
        return own, True
    try:
        installed = find_spec(name)
    except ValueError:  # `__main__` may have no spec.
        installed = None
    return (installed, False) if installed and (installed.origin or not own) else (own, True)


def _find_within(package: ModuleSpec | None, part: str, name: str, found: str) -> ModuleSpec:
    if package is None:
        raise TracerError(f"-m {name}: no such module, as there is no package {found}")
    folders = list(package.submodule_search_locations or ())
    if spec := PathFinder.find_spec(part, folders):
        return spec
    hint = did_you_mean(part, _modules_in(folders)).replace("mean ", f"mean {found}.")
    raise TracerError(f"-m {name}: no such module{hint}")


def _modules_in(folders: list[str]) -> list[str]:
    return [each.name for each in pkgutil.iter_modules(folders)]
