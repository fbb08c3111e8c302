"""The Python interface."""

from collections.abc import Iterable, Sequence
from os import PathLike
from os.path import isfile
from pathlib import Path

from tracer.course.documents import document_of, files_read
from tracer.course.opened import may_have_opened
from tracer.course.protection import check_output, inputs_of
from tracer.course.selecting import selection_of
from tracer.course.targets import find_target, module_target
from tracer.errors import TracerError
from tracer.files import read_file, write_file
from tracer.recorder.protocol import DEFAULT_MAX_STEPS, DEFAULT_TIMEOUT
from tracer.recorder.run import RunOptions
from tracer.render.formats import Format, format_of, render
from tracer.replay.cards.kinds import Card
from tracer.replay.changes.readable import readable_steps
from tracer.replay.replay import Replay
from tracer.replay.values.notation import Notation
from tracer.replay.values.scopes import visible_variables
from tracer.replay.values.writing import write
from tracer.trace.format import Document, End, Fold, Library, Step
from tracer.trace.loading import MAX_TRACE_BYTES, decode
from tracer.trace.saving import encode

AnyPath = str | PathLike[str]


class Trace:
    """A recorded run. Make one with `record` or `load`."""

    def __init__(
        self, document: Document, name: str, inputs: Iterable[Path] = (), saved: Path | None = None
    ) -> None:
        self._replay = Replay(document, name)
        self._inputs = [path.resolve() for path in inputs]
        self._saved = [saved.resolve()] if saved else []

    def __repr__(self) -> str:
        return f"<Trace of {self._replay.title}: {len(self.steps):,} steps, {self.end.reason}>"

    def _repr_html_(self) -> str:
        from tracer.render.html import embedded

        return embedded(self._replay)

    @property
    def steps(self) -> Sequence[Step]:
        """Every step, made on demand. `steps[0]` is step 1."""
        return readable_steps(self._replay.history)

    @property
    def end(self) -> End:
        return self._replay.document.end

    @property
    def output(self) -> str:
        """All that the script wrote to standard output."""
        return self._replay.history.printed()

    @property
    def library(self) -> Library | None:
        """The NumPy version's `output`, whether the results `match`, and the `verdict` in words."""
        return self._replay.library

    def variables_at(self, step: int) -> dict[str, str]:
        """What is visible after a step, counted from 1: locals over globals, each as whole text."""
        history = self._replay.history
        if not 0 <= step <= len(history):
            raise IndexError(f"there is no step {step}: the steps are 1 to {len(history)}")
        values, whole = visible_variables(history, step), Notation(as_repr=True)
        return {name: str(write(value, whole)) for name, value in values.items()}

    def cards(self, fold: Fold | None = None) -> Sequence[Card]:
        """The top-level cards, each with a `title`, a `line`, `values` and perhaps a `table`."""
        if fold not in (None, "auto", "always", "never"):
            raise ValueError(f"fold is 'auto', 'always' or 'never', not {fold!r}")
        return self._replay.cards_with(fold) if fold else self._replay.cards

    def save(self, path: AnyPath) -> None:
        """Write the compact recording."""
        self._check_output(Path(path), "json")
        write_file(Path(path), encode(self._replay.document))

    def export(self, path: AnyPath, format: Format | None = None) -> None:
        """Write JSON, CSV, Markdown or HTML; by default, whichever the extension names."""
        format = format or format_of(Path(path))
        self._check_output(Path(path), format)
        write_file(Path(path), render(self._replay, format))

    def _check_output(self, path: Path, format: Format) -> None:
        # As JSON it may go back to the file that it came from, which is then the same trace.
        check_output(path, self._inputs if format == "json" else self._inputs + self._saved)
        if may_have_opened(self._replay.document, path):
            raise TracerError(
                f"{path}: this may be one of the inputs; choose another name, or delete it first"
            )


def record(
    target: AnyPath | None = None,
    library: AnyPath | None = None,
    *,
    args: Iterable[str] = (),
    stdin: str | bytes | Path = "",
    max_steps: int = DEFAULT_MAX_STEPS,
    timeout: float = DEFAULT_TIMEOUT,
    call: str | Iterable[str] = (),
    module: str = "",
    only: str | Iterable[str] = (),
    skip: str | Iterable[str] = (),
    random_seed: int | None = None,
) -> Trace:
    """Run a script, a lesson or a `module` in a child process.

    `stdin` is the input itself, or a Path to it. The last five are the options that choose what to
    trace; `call`, `only` and `skip` each take one text or several.
    """
    if max_steps < 1 or not timeout > 0:
        raise TracerError("max_steps and timeout must be above zero")
    if (target is None) == (not module):
        raise TracerError("give either a target or a module")
    selection = selection_of(_several(call), "", _several(only), _several(skip), random_seed)
    library = None if library is None else Path(library)
    if target is None:
        found = module_target(module, library, bool(selection.calls))
    else:
        found = find_target(Path(target), library)
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    arguments = tuple(map(str, args))
    options = RunOptions(arguments, typed, max_steps, timeout, selection=selection)
    document = document_of(found, options)
    inputs = [
        *inputs_of(found),
        *files_read(found, document),
        *map(Path, filter(isfile, arguments)),
    ]
    if isinstance(typed, Path):
        inputs.append(typed)
    saved = found.path if found.is_saved else None
    return Trace(document, str(target or module), [path for path in inputs if path != saved], saved)


def _several(texts: str | Iterable[str]) -> Iterable[str]:
    return [texts] if isinstance(texts, str) else texts


def load(path: AnyPath) -> Trace:
    """Open a saved trace. No code is run."""
    document = decode(read_file(Path(path), MAX_TRACE_BYTES), str(path))
    return Trace(document, str(path), saved=Path(path))
