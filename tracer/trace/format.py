"""The types of a trace file. The JSON Schema is generated from them."""

from typing import Any, Literal

from msgspec import Struct

Reason = Literal["finished", "exit", "exception", "limit", "interrupted", "crashed"]
Event = Literal["run", "call", "true", "false", "raise", "pause"]
StatementKind = Literal[
    "assign", "expression", "if", "while", "for", "break", "continue", "pass", "return", "raise",
    "assert", "del", "import", "def", "class", "with", "except", "match", "case", "lambda", "module",
]  # fmt: skip
Base = Literal[
    "list", "tuple", "deque", "bytearray", "array", "set", "frozenset", "dict", "defaultdict",
    "Counter", "OrderedDict", "str", "scalar", "exception", "instance", "class",
]  # fmt: skip


class End(Struct, omit_defaults=True):
    """How the run ended."""

    reason: Reason
    status: int = 0
    message: str = ""


class File(Struct):
    """A source file, named from the script's folder. Lines end in a line feed."""

    name: str
    source: str


class Statement(Struct, omit_defaults=True):
    """A simple statement, or the header of a compound one. Columns count UTF-8 bytes from 0."""

    file: int
    kind: StatementKind
    line: int
    column: int
    end_line: int
    end_column: int
    body_end: int | None = None
    loop: int | None = None
    names: tuple[str, ...] = ()


class Function(Struct, omit_defaults=True):
    """Code that runs in a call of its own."""

    name: str
    kind: Literal["module", "class", "function", "generator", "coroutine"]
    statement: int
    module: int
    parameters: tuple[str, ...] = ()


class ObjectType(Struct, omit_defaults=True):
    """An object's class, and the built-in type that gives its items their meaning."""

    name: str
    base: Base
    labels: tuple[str, ...] = ()
    detail: str = ""
    shape: tuple[int, ...] = ()


class Action(Struct, omit_defaults=True):
    """What a step did: which statement, how it went and the names that it bound."""

    statement: int
    event: Event
    binds: tuple[str, ...] = ()
    function: int | None = None


class Recording(Struct):
    """One run of one script."""

    files: list[File]
    statements: list[Statement]
    functions: list[Function]
    types: list[ObjectType]
    actions: list[Action]
    log: list[Any]
