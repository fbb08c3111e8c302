"""Rich's styles for our text.

Colours are the terminal's own sixteen, so light and dark themes both work. None of them carries a
meaning that a character does not carry too.
"""

from rich.text import Span, Text

from tracer.replay.text.phrases import Phrase, Role

QUIET, STRONG, CHANGED, GOOD, BAD = "dim", "bold", "bold underline", "bold green", "bold red"
CURRENT = "▶"
_ROLE_STYLES: dict[Role, str] = {"old": QUIET, "changed": CHANGED}


def styled(line: str) -> Text:
    """Old values are quiet, and what changed is emphasised."""
    spans = line.spans if isinstance(line, Phrase) else ()
    shown = [Span(a, b, _ROLE_STYLES[role]) for a, b, role in spans if role in _ROLE_STYLES]
    return Text(str(line), spans=shown)
