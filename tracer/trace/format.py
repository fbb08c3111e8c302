"""The types of a trace file. The JSON Schema is generated from them."""

from typing import Any, Literal

from msgspec import Struct, field

Reason = Literal["finished", "exit", "exception", "limit", "interrupted", "crashed"]
Fold = Literal["auto", "always", "never"]
Event = Literal["run", "call", "true", "false", "raise", "pause"]
Exit = Literal["return", "yield", "await", "unwind", ""]
StatementKind = Literal[
    "assign", "expression", "if", "while", "for", "break", "continue", "pass", "return", "raise",
    "assert", "del", "import", "def", "class", "with", "except", "match", "case", "lambda",
    "module",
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
    log: list[int | float | str | bool | list[Any] | None]


class Plot(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A picture of a variable that follows the step."""

    kind: Literal["scatter", "bars", "line"]
    variable: str
    y: str | None = None
    labels: str | None = None
    centres: str | None = None
    marks: tuple[str, ...] = ()


class Settings(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """How an instructor wants a run to be shown."""

    hide: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    fold: Fold = "auto"
    plots: tuple[Plot, ...] = ()
    links: dict[str, str] = {}


class Lesson(Struct, omit_defaults=True):
    """The words that go with a script. `text` is Markdown."""

    name: str
    title: str
    text: str = ""
    chapter: str = ""
    settings: Settings = field(default_factory=Settings)


class Library(Struct):
    """The NumPy version's run. `match` is null if either side has no result to compare."""

    output: str
    match: bool | None
    verdict: str
    end: End
    recording: Recording


class Change(Struct):
    """A variable or an element. `old` is null if it is new, and `new` is null if it has gone."""

    target: str
    old: str | None
    new: str | None


class Step(Struct, omit_defaults=True):
    """A step, in readable form. `result` is the value returned or yielded, or the exception."""

    file: str
    line: int
    event: Event
    output: str
    changes: list[Change]
    function: str = ""
    thread: str = ""
    exit: Exit = ""
    result: str | None = None
    stderr: str = ""
    input: str = ""


class ReadableTable(Struct):
    """A row a pass. `notes` has, for each row, its tests, calls, inner loops and output."""

    columns: list[str]
    rows: list[list[str]]
    notes: list[list[str]]


class ReadableCard(Struct):
    """A card, in readable form. `inner` has the tables of loops that ran inside it."""

    title: str
    file: str
    line: int
    first_step: int
    last_step: int
    caption: str
    values: list[str]
    table: ReadableTable | None
    calls: list[str]
    inner: list["ReadableCard"]


class Document(Struct, omit_defaults=True, kw_only=True):
    """All that a replay needs."""

    format: Literal["tracer"]
    version: Literal[1]
    end: End
    lesson: Lesson | None = None
    library: Library | None = None
    only: tuple[str, ...] = ()
    random_seed: int | None = None
    recording: Recording


class ReadableDocument(Document, omit_defaults=True, kw_only=True):
    """A trace. `record` writes the recording; `export` adds the readable steps and cards."""

    steps: list[Step] | None = None
    cards: list[ReadableCard] | None = None
