"""Finding secrets in text, however Python may have spelled them there."""

import json
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from tracer.recorder.protocol import MASK

Span = tuple[int, int]

SHORT, LONG = 4, 8
"""A short secret is masked only as a whole word. A long one is unlikely to be met by chance."""
_HEAD = 32
"""This much of the start is masked without the rest, which a message may have cut off."""
_LONG_LINE = 16


def _spellings(text: str) -> set[str]:
    data = text.encode("utf-8", "backslashreplace")
    return {
        data.decode(),
        *(spell(text)[1:-1] for spell in (repr, ascii, json.dumps)),
        json.dumps(data.decode(), ensure_ascii=False)[1:-1],
        repr(data)[2:-1],
        # Beside a double quote, a single one is escaped.
        repr(text + '"')[1:-2],
        repr(data + b'"')[2:-2],
    }


def _forms(secret: str) -> set[str]:
    data = secret.encode("utf-8", "backslashreplace")
    lines = [line.strip() for line in secret.splitlines() if len(line.strip()) >= _LONG_LINE]
    plain = {secret, secret.strip(), quote(data), quote(data, ""), quote_plus(data), *lines}
    spelled = {twice for text in plain for once in _spellings(text) for twice in _spellings(once)}
    return {*spelled, data.decode("latin-1")} - {""}  # The last is how a bytearray is searched.


class Finder:
    """Knows every spelling of a run's secrets, and finds them in text."""

    def __init__(self, secrets: Iterable[str]) -> None:
        secrets = self._secrets = set(secrets)
        self._forms = [(form[:_HEAD], form) for each in secrets for form in _forms(each)]
        self.heads = {head for head, _ in self._forms}
        """Text without any of these has no secret."""
        self.reach = max(len(form) for _, form in self._forms) + 1
        """How far from a character a secret that involves it may extend."""
        self.numbers = {
            int(each)
            for each in secrets
            if each.isdecimal() and SHORT <= len(each.lstrip("0")) < 99
        }
        """What `int` makes of the secrets that are PINs."""

    def spans(self, text: str) -> list[Span]:
        """In order, and not overlapping."""
        found = []
        for head, form in self._forms:
            start = text.find(head)
            while start >= 0:
                stop = start + _common_length(form, text[start : start + len(form)])
                if len(form) >= SHORT or _stands_alone(text, start, stop):
                    found.append((start, stop))
                start = text.find(head, stop)
        return merged(found) if found else found

    def is_secret(self, text: str) -> bool:
        return text in self._secrets

    def mask(self, text: str) -> str:
        return with_masks(text, self.spans(text))


def _common_length(one: str, other: str) -> int:
    if one == other:
        return len(one)
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))


def _stands_alone(text: str, start: int, stop: int) -> bool:
    return not (text[start - 1 : start].isalnum() or text[stop : stop + 1].isalnum())


def merged(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined


def with_masks(text: str, spans: list[Span]) -> str:
    if not spans:
        return text
    starts, stops = zip(*spans, strict=True)
    gaps = zip((0, *stops), (*starts, None), strict=True)
    return MASK.join(text[start:stop] for start, stop in gaps)
