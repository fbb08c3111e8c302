"""A card as lines."""

from rich.text import Text

from tracer.render.terminal.lines import BAD, CHANGED, QUIET, STRONG, Page, pad, progression
from tracer.replay.cards import Card
from tracer.replay.changes import ARROW, VariableChange
from tracer.replay.links import Link
from tracer.replay.text import visible

_MAX_NAME_WIDTH = 14
_MAX_VALUES = 12


def heading(card: Card, number: int | None = None) -> str:
    return " · ".join(filter(None, (str(number or ""), card.place, card.caption)))


def title_lines(page: Page, card: Card) -> list[Text]:
    failed = card.kind == "end" or getattr(card, "event", "") == "raise"
    return page.wrap(card.title_for(page.width), BAD if failed else STRONG)


def note_lines(page: Page, card: Card) -> list[Text]:
    return page.hang(Text("note: ", "italic"), Text(card.note)) if card.note else []


def code_lines(page: Page, card: Card) -> list[Text]:
    code = card.code
    marked = {line.number for line in code if line.current}
    return page.code(card.run.source(card.statement), [line.number for line in code], marked)


def value_lines(page: Page, card: Card, shared: list[str]) -> list[Text]:
    changes = card.main_values[:_MAX_VALUES]
    names = [visible(change.name) for change in changes if not change.stays]
    names += [stream for stream, _ in card.output]
    margin = min(max(map(len, names), default=0), _MAX_NAME_WIDTH)

    def label(name: str) -> Text:
        return pad(Text(f"  {name}"), margin + 2) + "  "

    lines: list[Text] = []
    for change in changes:
        if change.stays:
            lines += page.hang(Text("  "), Text(change.sentence(page.width - 12)))
        else:
            lines += _change_lines(page, label(visible(change.name)), change)
    others = [visible(change.name) for change in card.main_values[_MAX_VALUES:]]
    remarks = [f"also changed: {', '.join(others)}"] * bool(others) + card.remarks + shared
    for stream, text in card.output:
        lines += page.hang(label(stream), Text(text))
    for remark in remarks:
        lines += page.hang(Text("  "), Text(remark), extra=2)
    return [Text(card.values_heading, QUIET), *lines] if lines else []


def _change_lines(page: Page, label: Text, change: VariableChange) -> list[Text]:
    room = page.width - label.cell_len
    indent = Text(" " * label.cell_len)
    whole = change.whole(room - 2, change.digits)
    if (
        whole and len(ARROW.join(whole)) > room and not change.skips
    ):  # A value a line, so that elements line up.
        text, start, parts = progression(ARROW.join(whole)), len(whole[0]) + 1, []
        for value in whole[1:]:
            parts.append(text[start : start + len(value) + 2])
            start += len(value) + len(ARROW)
        parts.insert(0, Text("  ") + text[: len(whole[0])])
    else:
        parts = list(map(progression, change.readable(room)))
    return [
        line for at, part in enumerate(parts) for line in page.hang(indent if at else label, part)
    ]


def link_lines(page: Page, links: list[Link]) -> list[Text]:
    lines = []
    for link in links:
        prefix = Text.assemble((f"  line {link.line}: ", QUIET), f"{link.element} of ")
        text = Text(link.text(page.width - prefix.cell_len - 8))
        text.highlight_regex("‹.*›", CHANGED)
        lines += page.hang(prefix, text)
    return [Text("NumPy computes every pass at once", QUIET), *lines] if lines else []


def tree_lines(page: Page, card: Card) -> list[Text]:
    return [piece for line in card.tree(page.width) for piece in page.wrap(line)]
