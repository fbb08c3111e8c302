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
RESUME = -14
THREAD = -15
RETURN = -16
YIELD = -17
AWAIT = -18
UNWIND = -19
