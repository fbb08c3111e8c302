"""Reading and comparing the elements of flat NumPy arrays, by the arrays' own methods."""

from __future__ import annotations

from tracer.recorder.child.objects.leaves import StandIn, with_all_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    NumpyArray = Any
    """A `numpy.ndarray`. The recorder never imports NumPy."""

_MASKED = StandIn(None, ["value", "--"])
_NOT_A_TIME = -(2**63)


def items_of(flat: NumpyArray) -> list[object]:
    """The elements as NumPy prints them. One that NumPy cannot read is given as its bytes."""
    if flat.dtype.names:
        columns = (flat[name] for name in flat.dtype.names)
        parts = [_nested(items_of(each.ravel()), each.shape) for each in columns]
        return list(zip(*parts, strict=True))
    try:
        return _simple_items(flat)
    except (ValueError, OverflowError, SystemError):  # Such as a code point beyond Unicode.
        if len(flat) == 1:
            return [unreadable(flat.tobytes())]
        middle = len(flat) // 2
        return items_of(flat[:middle]) + items_of(flat[middle:]) if middle else []


def unreadable(data: bytes) -> StandIn:
    return StandIn(None, ["opaque", f"<bytes {data.hex()}>"])


def _simple_items(flat: NumpyArray) -> list[object]:
    """`tolist` alone would widen a float32, and turn some dates into counts."""
    dtype = flat.dtype
    items: list[object]
    if dtype.kind == "M" and dtype.name != "datetime64":  # With no unit, it is only a count.
        items = flat.astype(str).tolist()
    elif dtype.kind in "mM":
        items = ["NaT" if each == _NOT_A_TIME else each for each in flat.astype("int64").tolist()]
    elif dtype.char in "efF":
        items = list(map(complex if dtype.char == "F" else float, _texts(flat)))
    elif dtype.char in "gG":
        items = [StandIn(None, ["value", text]) for text in _texts(flat)]
    else:
        items = flat.tolist()
    return items


def _texts(flat: NumpyArray) -> list[str]:
    return with_all_digits(lambda: list(map(str, flat)))


def _nested(items: list[object], shape: tuple[int, ...]) -> list[object]:
    if len(shape) == 1:
        return items
    size = len(items) // max(shape[0], 1)
    return [_nested(items[row * size : (row + 1) * size], shape[1:]) for row in range(shape[0])]


def under_mask(item: Any, mask: Any) -> object:
    """`mask` is nested as `item` is, with True for each part that is to read as `--`."""
    if type(mask) is bool:
        return _MASKED if mask else item
    return type(mask)(map(under_mask, item, mask))


def differences(new: NumpyArray, old: NumpyArray) -> NumpyArray | None:
    """For each element, whether it differs; or None if none does. The arrays are of one type.

    Bytes are compared and not values: NaN has not changed from NaN, and 0.0 has from -0.0. Bytes
    that are only padding are left out, as a copy need not keep them.
    """
    if not new.nbytes:
        return None
    length, new, old = len(new), new.ravel(), old.ravel()
    if new.dtype.names:
        differs = None
        for name in new.dtype.names:
            differs = either(differs, differences(new[name], old[name]))
    else:
        differs = new.view("u1") != old.view("u1")
        if not differs.any():
            return None
        if new.dtype.char in "gG":  # A long double may fill only ten of its bytes.
            differs = differs.reshape(len(new), -1).any(axis=1)
            differs[differs] = list(map(str.__ne__, _texts(new[differs]), _texts(old[differs])))
    return None if differs is None else differs.reshape(length, -1).any(axis=1)


def either(one: NumpyArray | None, other: NumpyArray | None) -> NumpyArray | None:
    """Join two results of `differences`."""
    if one is None or other is None:
        return other if one is None else one
    return one | other
