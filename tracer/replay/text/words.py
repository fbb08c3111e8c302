"""Counts and printed output, in words and lines."""

from tracer.printable import printable
from tracer.replay.text.phrases import MORE, clip


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def output_lines(text: str, most: int = 40, width: int = 400) -> list[str]:
    """Printed text, safe to show. A long one keeps its beginning and its end."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    if len(lines) > most:
        lines[most // 2 : -most // 2] = [f"{MORE} {counted(len(lines) - most, 'line')} left out"]
    return [clip(printable(_overwritten(line, 4 * width)), width) for line in lines]


def _overwritten(line: str, most: int) -> str:
    """As a terminal leaves it: after a carriage return, the text goes over what was there."""
    shown = ""
    for stroke in line.split("\r"):
        stroke = stroke[:most].expandtabs(4)
        shown = stroke + shown[len(stroke) :]
    return shown


def common_length(one: str, other: str) -> int:
    """How many characters two texts begin with alike."""
    low, high = 0, min(len(one), len(other))
    if one.startswith(other) or other.startswith(one):
        return high
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
