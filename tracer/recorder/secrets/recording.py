"""Masking a whole recording, record by record. docs/trace-format.md gives their operands."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from tracer.recorder.protocol import MASK
from tracer.recorder.secrets.code import mask_sources, secrets_in_code
from tracer.recorder.secrets.finding import LONG, Finder, with_masks
from tracer.recorder.secrets.pieces import Letters, Texts, mask_stream
from tracer.trace import records
from tracer.trace.compose import join

# A letter an operand: a value, a list of items, fields, a name, an exception, or "-" for other.
_OPERANDS = {
    records.NEW: "--if", records.RESET: "--if", records.SET: "--v", records.APPEND: "-v",
    records.SPLICE: "---i", records.PUT: "-vv", records.REMOVE: "--", records.SET_FIELD: "-nv",
    records.REMOVE_FIELD: "-n", records.BIND: "-nv", records.UNBIND: "-n", records.OUTPUT: "--",
    records.TEXT: "------", records.SIFT: "---v", records.RESUME: "-", records.THREAD: "-n",
    records.RETURN: "v", records.YIELD: "v", records.AWAIT: "", records.UNWIND: "",
}  # fmt: skip
_ITEM_EDITS = (records.SET, records.APPEND, records.SPLICE, records.REMOVE)
_LETTER_ARRAYS = {("list", typecode) for typecode in "Buw"}  # Of `array.array`.
_MASKED_NUMBER = ["value", MASK]
_CACHED_TEXTS = 100_000


def mask_message(message: str, finder: Finder) -> str:
    """What comes before the colon is an exception's class, or words of our own."""
    heading, colon, rest = message.partition(": ")
    return heading + colon + finder.mask(rest)


def mask_recording(data: bytes, finder: Finder) -> bytes:
    recording = json.loads(data)
    mask_sources(recording, finder)
    _Masker(recording, finder).mask()
    to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    return join({name: to_json(table).encode() for name, table in recording.items()})


class _Masker:
    """Rewrites the log and the tables of one parsed recording, in place."""

    def __init__(self, recording: dict[str, Any], finder: Finder) -> None:
        self._recording, self._finder = recording, finder
        self._operands = _OPERANDS | {
            code: "v" * len(action.get("binds", ())) + ("e" if action["event"] == "raise" else "")
            for code, action in enumerate(recording["actions"])
        }
        self._text = lru_cache(_CACHED_TEXTS)(finder.mask)
        self._words = {
            word for file in recording["files"] for word in re.findall(r"\w+", file["source"])
        }
        self._names: dict[str, str] = {}
        self._masked_names: Counter[str] = Counter()
        self._written_numbers = {spell(n) for n in finder.numbers for spell in (hex, "{}.0".format)}
        sources = (record[2] for record in self._records() if record[0] == records.TEXT)
        self._texts = Texts(finder, Counter(sources))
        self._spelled: dict[int, Letters] = {}

    def mask(self) -> None:
        log: list[Any] = []
        streams = defaultdict(list)
        for record in self._records():
            log += self._record(record)
            if record[0] == records.OUTPUT:
                streams[record[1]].append(len(log) - 1)
        for places in streams.values():
            pieces = mask_stream([log[place] for place in places], self._finder)
            for place, piece in zip(places, pieces, strict=True):
                log[place] = piece
        self._recording["log"] = log
        for row in (*self._recording["types"], *self._recording["actions"]):
            row.update({key: self._label(row[key]) for key in ("name", "detail") if key in row})
            for key in {"labels", "binds"} & row.keys():
                row[key] = list(map(self._name, row[key]))

    def _records(self) -> Iterator[list[Any]]:
        log, position = self._recording["log"], 0
        while position < len(log):
            end = position + 1 + len(self._operands[log[position]])
            yield log[position:end]
            position = end

    def _record(self, record: list[Any]) -> list[Any]:
        code, *operands = record
        if code == records.TEXT:
            return [*record[:3], *self._texts.edit(*operands)]
        if code in _ITEM_EDITS and operands[0] in self._spelled:
            return self._edit_letters(code, *operands) or record
        masked = [code, *map(self._operand, self._operands[code], operands)]
        if code in (records.NEW, records.RESET):
            number, kind, items, _ = operands
            row = self._recording["types"][kind]
            self._spelled.pop(number, None)
            if row["base"] == "str":
                self._texts.add(number, items[0], masked[3][0])
            elif row["base"] == "bytearray" or (row["base"], row.get("detail")) in _LETTER_ARRAYS:
                self._spelled[number] = Letters(number, items, self._finder)
                masked[3] = self._spelled[number].shown()
        return masked

    def _edit_letters(self, code: int, number: int, *operands: Any) -> list[Any] | None:
        array = self._spelled[number]
        if code == records.APPEND:
            return array.splice(len(array.real), 0, [*operands])
        if code == records.SPLICE:
            return array.splice(*operands)
        index, *replacement = operands
        return array.splice(index, 1, replacement)

    def _operand(self, kind: str, operand: Any) -> Any:
        if kind == "v":
            return self._value(operand)
        if kind == "i":
            return list(map(self._value, operand))
        if kind == "f":
            return list(map(self._operand, "nv" * (len(operand) // 2), operand))
        if kind == "n":
            return self._name(operand)
        return mask_message(operand, self._finder) if kind == "e" else operand

    def _value(self, value: Any) -> Any:
        if type(value) is str:
            return self._text(value)
        if type(value) is not list:
            return _MASKED_NUMBER if value in self._finder.numbers else value
        first = value[0]
        if type(first) is list:
            return [list(map(self._value, first))]
        if len(value) == 1:
            return _MASKED_NUMBER if first in self._written_numbers else value
        if first != "value":
            return [first, self._label(value[1])]
        spans = [(start, stop) for start, stop, _ in secrets_in_code(value[1], self._finder)]
        return [first, with_masks(value[1], spans)]

    def _name(self, name: str) -> str:
        """A name is masked only if it was made from a secret. Two names never become one."""
        if name not in self._names:
            masked = self._label(name)
            self._masked_names[masked] += 1
            count = self._masked_names[masked]
            self._names[name] = masked if count == 1 else f"{masked}{count}"
        return self._names[name]

    def _label(self, text: str) -> str:
        """Text made of names, such as `<function check>`."""
        spans = [span for span in self._finder.spans(text) if span[1] - span[0] >= LONG]
        if not spans:
            return text
        words = re.finditer(r"\w+", text)
        written = [word.span() for word in words if word[0] in self._words]
        return with_masks(
            text, [(a, b) for a, b in spans if not any(c <= a and b <= d for c, d in written)]
        )
