"""The steps of a run in readable form, made when they are asked for."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from tracer.replay.differences import Element, Moment, contrast, differ, elements_of, moment_text
from tracer.replay.places import names_by_object, paths_to
from tracer.replay.text import Writer, clip, is_cut
from tracer.trace.format import Change, Step
from tracer.trace.history import History
from tracer.trace.objects import Edit, number_of
from tracer.trace.records import AWAIT, RETURN, UNWIND, YIELD

EXITS: dict[int, Any] = {RETURN: "return", YIELD: "yield", AWAIT: "await", UNWIND: "unwind"}
LONG_RUN = 20_000
_WIDTH, _WIDTH_IN_LONG_RUN = 5000, 100
"""For values that were recorded at an earlier step. One that the step makes is given whole."""


def exit_at(history: History, step: int) -> int:
    """The code with which this step leaves its call, or 0."""
    stint = history.stint(step)
    following = history.next_own_step(stint.call, step)
    return stint.exit if following is None or following > stint.last else 0


def named_elements(history: History, step: int, edits: list[Edit]) -> Iterator[Element]:
    """A step's edits, each labelled from a variable: one that the statement names if possible."""
    mentioned = history.statement(step).names
    call = history.stint(step).call
    paths: dict[int, str] = {}
    names = None
    for edit in edits:
        number = edit[1]
        if number not in paths:
            names = names or names_by_object(history.variables_named(call, mentioned, step))
            found = next(paths_to(history, number, step, names), None)
            for stint in history.stack(step) if found is None else ():
                everything = names_by_object(history.visible(step, stint.call))
                found = next(paths_to(history, number, step, everything), None)
                if found or history.stint(step).depth - stint.depth > 8:
                    break
            kind = history.objects[number].first.type.name
            paths[number] = "".join(found) if found else f"<{kind}>"
        yield from elements_of(history, edit, paths[number])


def step_elements(history: History, step: int) -> Iterator[Element]:
    """Everything that a step changed: variables first, then elements."""
    call = history.stint(step).call
    for scope, name in history.bound_at(step):
        old, new = (Moment(history.value(scope, name, at), at) for at in (step - 1, step))
        same_object = number_of(old.value) is not None and old.value == new.value
        if not same_object and differ(history, old, new):
            visible = scope in history.scopes(call)
            yield Element(name if visible else f"{scope.function.name}.{name}", old, new)
    span = history.edits_between(step - 1, step)
    if span:
        yield from named_elements(history, step, history.edits[span.start : span.stop])


def output_between(history: History, before: int, last: int, streams: Sequence[int]) -> str:
    span = history.outputs_between(before, last)
    pieces = history.outputs[span.start : span.stop]
    return "".join(text for _, stream, text in pieces if stream in streams)


class Steps(Sequence[Step]):
    def __init__(self, history: History) -> None:
        self._history = history
        self._width = _WIDTH if len(history) <= LONG_RUN else _WIDTH_IN_LONG_RUN

    def __len__(self) -> int:
        return len(self._history)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        numbers = range(1, len(self) + 1)[index]
        return self._step(numbers) if isinstance(numbers, int) else list(map(self._step, numbers))

    def _step(self, step: int) -> Step:
        history = self._history
        statement, action, stint = (
            history.statement(step),
            history.action(step),
            history.stint(step),
        )
        changes = list(map(self._change, step_elements(history, step)))
        readable = Step(
            history.recording.files[statement.file].name,
            statement.line,
            action.event,
            output_between(history, step - 1, step, (1,)) if history.outputs else "",
            changes,
            stint.call.function.name if stint.depth or stint.thread else "",
            stint.thread,
        )
        if history.outputs:
            readable.stderr = output_between(history, step - 1, step, (2,))
            readable.input = output_between(history, step - 1, step, (0,))
        leaves = exit_at(history, step) if stint.exit else 0
        readable.exit = EXITS.get(leaves, "")
        if action.event == "raise":
            readable.result = clip(history.exception(step), _WIDTH)
        elif leaves in (RETURN, YIELD):
            readable.result = self._new_text(Moment(stint.result, stint.last))
        return readable

    def _change(self, element: Element) -> Change:
        label, old, new = element
        texts = [moment_text(self._history, old, self._width), self._new_text(new)]
        if is_cut(texts[0] or "") and (texts[1] or "").startswith(
            (texts[0] or "")[: self._width - 8]
        ):
            return Change(label, *contrast(self._history, old, new, self._width, None))
        return Change(label, *texts)

    def _new_text(self, moment: Moment) -> str | None:
        history = self._history
        if number_of(moment.value) is None:
            return moment_text(history, moment, None if type(moment.value) is not list else 10**6)
        # The limit follows the size of the step's own records, so the whole grows with the log.
        records = history.log[history.positions[moment.step - 1] : history.positions[moment.step]]
        size = sum(len(record) for record in records if type(record) in (list, str))
        return Writer(history, moment.step).text(moment.value, self._width + 30 * size)
