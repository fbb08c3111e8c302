"""Names with a meaning of their own in a recording. The recorded process imports this module."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

CALLS_FILE = "--call"
"""The file that holds the chosen calls, one after another."""
CALL_RESULT = "(result)"
"""The global that holds the value of the latest of them. No program can have such a name."""
RUNNER_PREFIX = "-m "
"""With a module's name: the file that stands for a program which is not traced, such as pytest."""


def is_named_by(function: str, names: "Iterable[str]") -> bool:
    """Whether one of the names is the function's, or that of a class or function around it."""
    return any(f".{name}." in f".{function}." for name in names)
