"""The codes of the records in a log. docs/trace-format.md gives their operands.

A code of zero or more is a step, and indexes the recording's actions.
The recorded process imports this module, so it imports nothing.
"""

FORMAT = "tracer"
VERSION = 1

NEW = -1
SET = -2
APPEND = -3
SPLICE = -4
PUT = -5
REMOVE = -6
SET_FIELD = -7
REMOVE_FIELD = -8
RESET = -9
BIND = -10
UNBIND = -11
OUTPUT = -12
TEXT = -13
SIFT = -14
RESUME = -15
THREAD = -16
RETURN = -17
YIELD = -18
AWAIT = -19
UNWIND = -20

LARGE, KEYS, VALUES, ITEMS = "large", "keys", "values", "items"
"""As the `detail` of a `scalar` type: its one item says the value's size, or is the dict viewed."""
WRAPPER, CHAIN = "wrapper", "chain"
"""As a `detail` too: the object reads as the one thing it holds, or as a call on that list."""


def heap_path(start: int, stop: int) -> list[int]:
    """The indexes from one place in a binary heap to another that is above or below it."""
    top, path = min(start, stop), [max(start, stop)]
    while path[-1] > top:
        path.append((path[-1] - 1) >> 1)
    return path if start > stop else path[::-1]
