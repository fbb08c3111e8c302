"""What the two processes tell each other. The child imports this, so it imports nothing.

The parent passes settings in the environment. The child appends lines to a spool file: a tag of
one letter, then JSON. Whole lines survive however the child dies.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

SETTING_PREFIX = "TRACER_CHILD_"

LAUNCHER = "launch"
"""The function in `__main__` that starts a program which is not run as a script."""

OVERRIDDEN_VARIABLES = ("PYTHONPATH", "PYTHONHASHSEED", "PYTHONNODEBUGRANGES")
"""The child starts with our values of these, and puts the user's back."""

TABLE_TAGS = {"files": "F", "statements": "S", "functions": "U", "types": "T", "actions": "A"}
LOG_TAG = "L"
PROGRESS_TAG = "P"
END_TAG = "E"
WORK_TAG = "W"
OPENED_TAG = "O"
INPUT_TAG = "I"
ANSWER_TAG = "G"
SECRET_TAG = "K"
FLUSH_SECONDS = 0.05

CHECKED, FULL_COMPARISON, SHORTCUTS = "checked", "full comparison", "shortcuts"
"""How changes are found. Users get the first; the other two exist to be held to each other."""

MASK = "********"
"""What a trace has in the place of a secret, however long that was."""

LIMIT_STATUS = 124
DEFAULT_MAX_STEPS = 2_000_000
DEFAULT_TIMEOUT = 60.0
MAX_RECORDING_BYTES = 50_000_000
OBJECT_SURCHARGE, MOVE_SURCHARGE = 12, 5
"""Counted towards that limit, for records that take far more memory to replay than to write."""
MAX_OUTPUT_CHARACTERS = 10_000_000
MAX_INPUT_CHARACTERS = 10_000_000
"""Input beyond this reaches the script, but not the trace."""
MAX_COPIED_INPUT = 100_000_000
"""The bytes that are kept for a NumPy version."""


def pack(texts: "Iterable[str]") -> str:
    """Any texts as one setting."""
    return "".join(text.encode("utf-8", "surrogatepass").hex() + "," for text in texts)


def unpack(setting: str) -> list[str]:
    return [
        bytes.fromhex(each).decode("utf-8", "surrogatepass") for each in setting.split(",")[:-1]
    ]
