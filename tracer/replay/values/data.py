"""Recorded values as ordinary Python data, for comparing and plotting."""

from typing import TypeAlias

from tracer.replay.values.arrays import ArrayValue
from tracer.replay.values.containers import Container
from tracer.replay.values.keyed import DictValue
from tracer.replay.values.value import Scalar, Value
from tracer.replay.values.writing import text_of
from tracer.trace.contents import ABSENT, Absent

Data: TypeAlias = "Scalar | list[Data] | dict[str, Data] | frozenset[str]"

_MAX_DEPTH, _KEY_WIDTH = 40, 100


class _TooLarge(Exception):
    pass


def as_data(value: Value | None, most: int = 20_000, anonymous: bool = False) -> "Data | Absent":
    """Sequences become lists, and instances dicts of their fields. Keys and members become text.

    ABSENT if there is no value, or it has over `most` items. If `anonymous`, the names of the
    script's own fields and functions are left out.
    """
    room = most

    def convert(each: Value, depth: int) -> Data:
        nonlocal room
        if not isinstance(each, Container):
            if each.kind == "sequence":
                return [convert(item, depth) for item in each.items()]
            return each.kind if anonymous and each.kind in ("code", "opaque") else each.data
        fields = each.fields()
        room -= 1 + each.size + len(fields)
        if room < 0 or depth > _MAX_DEPTH:
            raise _TooLarge
        if each.kind == "set":
            return frozenset(str(text_of(member, _KEY_WIDTH)) for member in each.items())
        items = [convert(item, depth + 1) for item in each.items()]
        if isinstance(each, DictValue):
            keys = (str(text_of(key, _KEY_WIDTH)) for key in each.key_values())
            return dict(zip(keys, items, strict=True))
        if each.kind != "sequence" and not items:
            named = {name: convert(field, depth + 1) for name, field in fields.items()}
            return list(named.values()) if anonymous else named
        return _reshaped(items, each.shape) if isinstance(each, ArrayValue) else items

    try:
        return ABSENT if value is None else convert(value, 0)
    except _TooLarge:
        return ABSENT


def _reshaped(flat: list[Data], shape: tuple[int, ...]) -> Data:
    for length in reversed(shape[1:]):
        flat = [flat[at : at + length] for at in range(0, len(flat), length or 1)]
    return flat if shape else flat[0]
