"""Whose memory a NumPy array lies in, and which other arrays lie there too."""

from __future__ import annotations

from sys import getrefcount

from tracer.recorder.child.objects import classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.objects.elements import NumpyArray
    from tracer.recorder.child.objects.entries import Entry

_PASSIVE_BUFFERS = ("builtins.bytearray", "array.array")
"""Their memory changes only when the script writes to them."""
RESIZABLE_BUFFERS = frozenset((*_PASSIVE_BUFFERS, "mmap.mmap"))
"""They refuse to be resized or closed while another object has borrowed their memory."""
_REFERENCES_TO_A_PRIVATE_BUFFER = 3
"""Those of the memoryview that lends it, of our variable, and of `getrefcount`'s argument."""


def _owner_of(array: NumpyArray) -> Any:
    """What holds the memory: an array, another kind of object, or a released memoryview."""
    ndarray, owner = type(array), array
    while True:
        if classes.inherits(type(owner), ndarray):
            lender = vars(ndarray)["base"].__get__(owner)
        elif type(owner) is memoryview:
            lender = None if _is_released(owner) else owner.obj
        elif classes.full_name(type(owner)) == "numpy.lib._stride_tricks_impl.DummyArray":
            lender = vars(owner).get("base")  # As `sliding_window_view` makes them.
        else:
            lender = None
        if lender is None:
            return owner
        owner = lender


def _is_released(view: memoryview) -> bool:
    try:
        return view.nbytes < 0
    except ValueError:
        return True


def is_readable(array: NumpyArray) -> bool:
    """False if its memory has been freed or moved, when to read it could crash the process.

    NumPy does not stop that: `SharedMemory.close` unmaps the memory beneath its arrays.
    """
    if array.base is None or not array.size:
        return True
    ndarray, owner = type(array), _owner_of(array)
    if classes.inherits(type(owner), ndarray):
        whole = ndarray.view(owner, type=ndarray) if type(owner) is not ndarray else owner
    elif _is_resizable(type(owner)):
        try:
            whole = ndarray(memoryview(owner).nbytes, "u1", buffer=owner)
        except ValueError:  # It is closed.
            return False
    else:
        return type(owner) is not memoryview or not _is_released(owner)
    (start, stop), (whole_start, whole_stop) = _addresses(array), _addresses(whole)
    return whole_start <= start and stop <= whole_stop


def _is_resizable(kind: type) -> bool:
    """And can be asked for its memory without running a `__buffer__` of the script's."""
    names = map(classes.full_name, classes.mro_of(kind))
    is_redefined = type(classes.lookup(kind, "__buffer__")) is classes.FunctionType
    return not (is_redefined or RESIZABLE_BUFFERS.isdisjoint(names))


def _addresses(array: NumpyArray) -> tuple[int, int]:
    """That of its lowest byte, and the one after its highest."""
    start = stop = array.__array_interface__["data"][0]
    if not array.size:
        return start, stop
    for length, stride in zip(array.shape, array.strides, strict=True):
        if stride < 0:
            start += (length - 1) * stride
        else:
            stop += (length - 1) * stride
    return start, stop + array.itemsize


class Families:
    """The entries of arrays, grouped by the memory that they share and so change together."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._members: dict[int, dict[int, Entry]] = {}
        self._family_by_number: dict[int, int] = {}
        self._masked: dict[int, Entry] = {}
        """Any array may be the mask of one of these."""

    def join(self, entry: Entry, array: NumpyArray, is_masked: bool, is_compared: bool) -> None:
        """Note an array's family, and what its memory means for the run's conditions."""
        self.leave(entry)
        owner, conditions = _owner_of(array), self._conditions
        self._family_by_number[entry.number] = id(owner)
        self._members.setdefault(id(owner), {})[entry.number] = entry
        if is_masked:
            self._masked[entry.number] = entry
        if type(owner) is bytes or classes.inherits(type(owner), type(array)):
            return
        is_passive = classes.full_name(type(owner)) in _PASSIVE_BUFFERS
        if is_passive and getrefcount(owner) <= _REFERENCES_TO_A_PRIVATE_BUFFER:
            conditions.notice_borrower()  # As after unpickling: only the array has the buffer.
            return
        conditions.set(
            "lifetimes_matter"
        )  # The owner cannot be resized or closed while the array lives.
        if is_compared and not is_passive:
            conditions.set("has_unseen_writers")  # A library or another process may write there.

    def leave(self, entry: Entry) -> None:
        self._masked.pop(entry.number, None)
        if (family := self._family_by_number.pop(entry.number, None)) is not None:
            del self._members[family][entry.number]
            if not self._members[family]:
                del self._members[family]

    def is_alone(self, entry: Entry) -> bool:
        return not self._masked and len(self._members[self._family_by_number[entry.number]]) == 1

    def sync_with_relatives(self, entry: Entry) -> None:
        """Compare every array that a write to this one may have changed."""
        family = self._members[self._family_by_number[entry.number]]
        for relative in list((family | self._masked).values()):
            relative.sync(relative.target)

    def clear(self) -> None:
        for each in (self._members, self._family_by_number, self._masked):
            each.clear()
