"""The cards of a run that traces only a part of its program."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from tracer.printable import printable
from tracer.replay.cards.kinds import CallsCard, Card, StepCard
from tracer.replay.changes.variables import VariableChange
from tracer.replay.changes.wording import WHOLE_WIDTH, value_text
from tracer.replay.flow.chosen import end_of_loading, has_chosen_calls, result_at
from tracer.replay.flow.run import Run
from tracer.replay.sequences import LazySequence
from tracer.replay.text.phrases import clip
from tracer.replay.values.scopes import is_code, visible_variables
from tracer.replay.values.value import Value
from tracer.trace.history import History, Stint
from tracer.trace.names import CALL_RESULT, RUNNER_PREFIX
from tracer.trace.records import RETURN

_LINES_OF_A_RESULT = 6


class WholeModuleCard(StepCard):
    """Code at the top level that was not stepped: loading a file, or a runner such as pytest."""

    def __init__(self, run: Run, first: int, last: int) -> None:
        super().__init__(run, last)
        self.first = first

    @property
    def marked_lines(self) -> range:
        return range(0)

    @property
    def values(self) -> list[VariableChange]:
        data = self.run.data_at(self.step)
        return [change for change in super().values if change.name in data]

    @property
    def main_values(self) -> list[VariableChange]:
        """Less what was not looked into, such as the names that `typing` gives."""
        data = self.run.data_at(self.step)
        return [change for change in self.values if data[change.name].kind != "opaque"]

    def title_for(self, width: int) -> str:
        return self.title

    def title_within(self, value_width: int) -> str:
        is_runner = self.file.startswith(RUNNER_PREFIX)
        return f"python {self.file} ends" if is_runner else f"load {self.file}"

    @property
    def caption(self) -> str:
        return ""

    @property
    def note(self) -> str:
        return ""

    @property
    def remarks(self) -> list[str]:
        variables = visible_variables(self.run.history, self.step)
        names = [printable(name) for name, value in variables.items() if is_code(value)]
        return [clip(f"defines or imports {', '.join(names)}", 200)] if names else []


class ResultCard(StepCard):
    """The step that ends a chosen call."""

    def __init__(self, run: Run, step: int, result: Value) -> None:
        super().__init__(run, step)
        self._result = result

    @property
    def values(self) -> list[VariableChange]:
        return [change for change in super().values if change.name != CALL_RESULT]

    def title_for(self, width: int) -> str:
        call = clip(self.run.summary(self.statement), width)
        return f"{call} → {value_text(self._result, _LINES_OF_A_RESULT * width)}"

    def title_within(self, value_width: int) -> str:
        call = clip(self.run.summary(self.statement), WHOLE_WIDTH)
        return f"{call} → {value_text(self._result, value_width)}"


class FirstStepCard(StepCard):
    """The start of a call that `--only` shows, less what unstepped code had done before it."""

    @property
    def values(self) -> list[VariableChange]:
        parameters = self.run.history.action(self.step).binds
        return [change for change in super().values if change.name in parameters]

    @cached_property
    def output(self) -> dict[str, str]:
        return {}


def selected_cards(run: Run, cards: Sequence[Card], only_calls: bool) -> Sequence[Card]:
    """A run's top-level cards, as the options that it was recorded with would have them."""
    if has_chosen_calls(run.history):
        cards = _with_loading(run, cards)
    elif run.sources[0].name.startswith(RUNNER_PREFIX):
        cards = _reworded(list(_with_imports_closed(run, cards)), 0)
    return (list(_only_calls(run, cards)) or cards) if only_calls else cards


def _with_loading(run: Run, cards: Sequence[Card]) -> Sequence[Card]:
    """Before the step that ends the loading come steps that only give other modules a call."""
    loaded = end_of_loading(run.history)
    start = bisect_left(cards, loaded, key=attrgetter("last")) if loaded else len(cards) - 1
    return _reworded(cards, min(start, len(cards) - 1))


def _with_imports_closed(run: Run, cards: Sequence[Card]) -> Iterator[Card]:
    """Each module that a runner imports is one card, as it is under an `import` statement."""
    imports = [
        stint
        for stint in run.history.roots[0].children
        if stint.call.function.kind == "module" and stint.call.function.name != "__main__"
    ]
    for card in cards:
        held = (each for each in imports if each.first <= card.first <= card.last <= each.last)
        stint = next(held, None)
        if stint is None or stint.exit != RETURN:
            yield card
        elif card.first == stint.first:
            yield CallsCard(run, [stint])


def _reworded(cards: Sequence[Card], start: int) -> Sequence[Card]:
    def reword(index: int) -> Card:
        card = cards[start + index]
        if not isinstance(card, StepCard) or card.event != "run":
            return card
        if card.statement.kind == "module":
            is_loading = has_chosen_calls(card.run.history)
            return WholeModuleCard(card.run, 1 if is_loading else card.step, card.step)
        result = result_at(card.run.history, card.step)
        return card if result is None else ResultCard(card.run, card.step, result)

    return LazySequence(len(cards) - start, reword)


def outermost_calls(history: History) -> list[Stint]:
    """The calls of functions that no other recorded function made, in order."""
    found, pending = [], history.roots[:]
    for stint in pending:
        if stint.call.function.kind == "module":
            pending += stint.children
        else:
            found.append(stint)
    return sorted(found, key=attrgetter("first"))


def _only_calls(run: Run, cards: Sequence[Card]) -> Iterator[Card]:
    """Without the top level's own cards, but for a result and for how a failed run ended."""
    calls, first = outermost_calls(run.history), attrgetter("first")
    starts = set(map(first, calls))
    for index, card in enumerate(cards if calls else ()):
        shown = card.stints[0] if isinstance(card, CallsCard) else card.stint
        is_in_call = any(each.call.function.kind != "module" for each in shown.stack())
        is_ending = card.is_failure and index == len(cards) - 1 and run.end.status != 0
        if isinstance(card, StepCard) and card.event == "call" and card.step in starts:
            yield FirstStepCard(run, card.step)
        elif is_in_call or is_ending or isinstance(card, ResultCard):
            yield card
        else:
            start = bisect_left(calls, card.first, key=first)
            if inside := calls[start : bisect_right(calls, card.last, key=first)]:
                yield CallsCard(run, inside)
