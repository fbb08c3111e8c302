"""Whether a learner's answer is right."""

from math import floor, isnan, log10

from tracer.replay.comparison.results import parse_value
from tracer.replay.text.phrases import MORE
from tracer.replay.values.leaves import float_text
from tracer.replay.values.notation import BRIEF_DIGITS


def is_right(answer: str, value: object) -> bool:
    """The answer is read as a literal and never run. A string needs no quotes."""
    if isinstance(value, str) and answer == value:
        return True
    try:
        return _agree(parse_value(answer[:1000].replace(MORE, "")), value)
    except (ValueError, OverflowError):
        return False


def _agree(given: object, value: object) -> bool:
    if isinstance(value, list | tuple):
        return (
            isinstance(given, list | tuple)
            and len(given) == len(value)
            and all(map(_agree, given, value))
        )
    if isinstance(value, dict):
        if not isinstance(given, dict) or given.keys() != value.keys():
            return False
        return all(_agree(given[key], each) for key, each in value.items())
    if isinstance(value, float) and isinstance(given, int | float) and given != value:
        shown = float_text(value, BRIEF_DIGITS)
        if shown == repr(value):
            return isnan(given) and isnan(value)
        if given == float(shown.removesuffix(MORE)):
            return True
        last_digit = 10.0 ** (floor(log10(abs(value))) + 1 - BRIEF_DIGITS)
        return abs(given - value) <= last_digit * 0.5000001
    return bool(given == value)
