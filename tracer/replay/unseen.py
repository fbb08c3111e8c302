"""Values whose contents were not recorded, and so are never said to be unchanged."""

from itertools import chain, islice

from tracer.trace.history import History
from tracer.trace.objects import MAPPINGS, Value, number_of
from tracer.trace.records import LARGE

_SEARCHED_VALUES = 2000


def has_large_values(history: History) -> bool:
    return any((each.base, each.detail) == ("scalar", LARGE) for each in history.recording.types)


def holds_large_value(history: History, value: Value, step: int) -> bool:
    """Whether it is too large to have been kept, or may hold such a value."""
    if number_of(value) is None or not has_large_values(history):
        return False
    pending, seen = [value], set()
    for each in pending:
        if (number := number_of(each)) is None or number in seen:
            continue
        seen.add(number)
        contents = history.contents(number, step)
        kind, items = contents.type, contents.items
        if (kind.base, kind.detail) == ("scalar", LARGE):
            return True
        held = items.values() if type(items) is dict else items
        held = chain.from_iterable(held) if kind.base in MAPPINGS else held
        pending += islice(chain(contents.fields.values(), held), _SEARCHED_VALUES - len(pending))
    return False
