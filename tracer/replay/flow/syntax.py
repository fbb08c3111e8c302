"""Reading a script's syntax. Nothing is run."""

import ast
import warnings
from typing import TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(source: str | bytes) -> ast.Module:
    """Raises one of UNPARSABLE. Warnings are left to the run."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
