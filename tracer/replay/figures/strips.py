"""A flat list at one step: the items read and written, and the variables that point at items."""

from dataclasses import dataclass
from itertools import islice

from tracer.printable import printable
from tracer.replay.changes.elements import element_changes
from tracer.replay.changes.intervals import Interval
from tracer.replay.flow.evaluation import Access
from tracer.replay.flow.indexes import indexing_at
from tracer.replay.flow.run import Run
from tracer.replay.sequences import window
from tracer.replay.values.containers import Container
from tracer.replay.values.notation import BRIEF_DIGITS
from tracer.replay.values.scopes import named_variables
from tracer.replay.values.writing import text_of

_FEWEST_ITEMS, _MOST_ITEMS, _CELL_WIDTH = 3, 24, 9
_MOST_STRIPS = 2


@dataclass(frozen=True)
class Strip:
    """A window on the list as the step leaves it."""

    name: str
    size: int
    indexes: range
    cells: list[str]
    read: set[int]
    written: set[int]
    pointers: dict[int, list[str]]


def strips_for(run: Run, step: int, accesses: list[Access]) -> list[Strip]:
    """For the lists that the step's statement reaches into by a computed index."""
    by_list: dict[int | None, list[Access]] = {}
    for access in accesses:
        if type(access.key) is int and access.holder.size >= _FEWEST_ITEMS and access.name:
            by_list.setdefault(access.holder.identity, []).append(access)
    chosen = (each for each in by_list.values() if any(access.is_computed for access in each))
    return list(islice(filter(None, (_strip(run, step, each) for each in chosen)), _MOST_STRIPS))


def _strip(run: Run, step: int, accesses: list[Access]) -> Strip | None:
    name, before = accesses[0].name, accesses[0].holder
    value = before.at(step) if isinstance(before, Container) else None
    if not isinstance(value, Container) or value.kind != "sequence" or value.size != before.size:
        return None
    size, history = value.size, run.history
    keys = [(each.key % size, each.is_read) for each in accesses if isinstance(each.key, int)]
    indexes = window((min(keys)[0] + max(keys)[0]) // 2, size, _MOST_ITEMS)
    items = [value.item(index) for index in indexes]
    texts = [text_of(item, _CELL_WIDTH, BRIEF_DIGITS) for item in items if item]
    is_flat = all(item and item.identity is None for item in items)
    if not is_flat or any(text.is_cut for text in texts):
        return None
    changes = element_changes(Interval(history, step - 1, step), value, within=False)
    written = {index for index, is_read in keys if not is_read}
    written |= {each.place for each in islice(changes, size) if isinstance(each.place, int)}
    statement = history.statement(step)
    names = indexing_at(run.source(statement), statement.line).pointers_into(name)
    pointers: dict[int, list[str]] = {}
    for pointer, index in named_variables(history, history.stint(step).call, names, step).items():
        at = index.data if index.kind == "number" and pointer not in run.settings.hide else None
        # A negative one points from the end only where it is used: elsewhere it has run off.
        is_used = any(access.key == at for access in accesses)
        if type(at) is int and (at := at % size if is_used else at) in indexes:
            pointers.setdefault(at, []).append(printable(pointer))
    read = {index for index, is_read in keys if is_read}
    return Strip(printable(name), size, indexes, list(texts), read, written, pointers)
