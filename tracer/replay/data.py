"""Recorded values as ordinary Python data, for comparing and plotting."""

from typing import Any

from tracer.replay.text import Writer, scalar
from tracer.trace.history import History
from tracer.trace.objects import ABSENT, MAPPINGS, SETS, Value, number_of

_MAX_DEPTH = 40


class TooLarge(Exception):
    pass


def as_data(
    history: History, value: Value, step: int, most: int = 20_000, anonymous: bool = False
) -> Any:
    """Sequences become lists, and instances dicts of their fields. ABSENT if it is too large.

    If `anonymous`, the names of the script's own fields and functions are left out.
    """
    room = most

    def convert(item: Value, depth: int) -> Any:
        nonlocal room
        number = number_of(item)
        if number is None:
            plain = scalar(item)
            if type(plain) is not list:
                return plain
            return plain[0] if anonymous and plain[0] != "value" else plain[1]
        contents = history.contents(number, step)
        base, items = contents.type.base, contents.items
        room -= 1 + len(items) + len(contents.fields)
        if room < 0 or depth > _MAX_DEPTH:
            raise TooLarge
        if base == "str":
            return history.string(number)
        writer = Writer(history, step)
        if base in MAPPINGS:
            return {writer.text(key, 100): convert(each, depth + 1) for key, each in items.values()}
        if base in SETS:
            return frozenset(writer.text(member, 100) for member in items.values())
        if base in ("instance", "class"):
            fields = {name: convert(each, depth + 1) for name, each in contents.fields.items()}
            return list(fields.values()) if anonymous else fields
        converted = [each if type(each) is int else convert(each, depth + 1) for each in items]
        if base == "array":
            for length in reversed(contents.type.shape[1:]):
                converted = [
                    converted[at : at + length] for at in range(0, len(converted), length or 1)
                ]
            return converted if contents.type.shape else converted[0]
        return converted

    try:
        return convert(value, 0)
    except TooLarge:
        return ABSENT
