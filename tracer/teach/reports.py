"""Feedback as lines for a terminal, as JSON and as CSV."""

from itertools import zip_longest

import msgspec
from rich.console import Console
from rich.text import Text

from tracer.printable import printable
from tracer.render.drawing.styles import BAD, GOOD, QUIET, STRONG
from tracer.render.spreadsheet import write_rows
from tracer.render.terminal.lines import Page, pad
from tracer.render.terminal.printout import page_of, print_lines
from tracer.replay.text.words import counted
from tracer.teach.feedback import Feedback

_STYLES = {"same": GOOD, "drifts": STRONG}


def as_json(feedback: list[Feedback]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(feedback, enc_hook=str), indent=1) + b"\n"


def as_csv(feedback: list[Feedback]) -> bytes:
    return write_rows(
        [Feedback.__struct_fields__, *map(msgspec.structs.astuple, feedback)]
    ).encode()


def _verdict(page: Page, before: str, feedback: Feedback) -> list[Text]:
    verdict = feedback.verdict, _STYLES.get(feedback.verdict, BAD)
    return page.hang(Text(), Text.assemble(before, verdict, f": {feedback.summary}"), extra=2)


def _side_by_side(page: Page, feedback: Feedback) -> list[Text]:
    half = page.narrowed(page.width // 2 + 3)
    sides = (
        (
            "reference",
            feedback.reference_line,
            feedback.reference_code,
            "expected",
            feedback.expected,
        ),
        (feedback.file, feedback.line, feedback.code, "found", feedback.found),
    )
    rows = [
        [half.wrap(f"{name}, line {line}", QUIET) for name, line, *_ in sides],
        [half.hang(Text(), Text(code or "", STRONG), extra=4) for _, _, code, *_ in sides],
        [
            half.hang(Text.assemble((f"{word} ", QUIET)), Text(value or ""))
            for *_, word, value in sides
        ],
    ]
    return [
        Text.assemble("  ", pad(left, half.width), (" │ ", QUIET), right)
        for row in rows
        for left, right in zip_longest(*row, fillvalue=Text())
    ]


def _one_report(page: Page, feedback: Feedback) -> list[Text]:
    lines = _verdict(page, f"{printable(feedback.submission)}: ", feedback)
    if feedback.step:
        lead = "It first leaves the reference" if feedback.reference_line else "It stops"
        within = f", in {feedback.passes}" if feedback.passes else ""
        lines += [Text(), *page.wrap(f"{lead} at step {feedback.step:,}{within}:"), Text()]
        if feedback.reference_line:
            lines += _side_by_side(page, feedback)
        else:
            lines += page.hang(Text(f"  line {feedback.line}: "), Text(feedback.code or "", STRONG))
    elif feedback.line:
        lines += page.wrap(f"See line {feedback.line}.")
    return lines + ([Text(), *page.wrap(feedback.message)] if feedback.message else [])


def _class_report(page: Page, everyone: list[Feedback]) -> list[Text]:
    """Grouped by first mistake, the commonest first."""
    groups: dict[tuple[object, ...], list[Feedback]] = {}
    for each in everyone:
        mistake = (each.reference_line, each.reference_variable, each.expected, each.found)
        key = mistake if each.reference_line else (each.summary.partition(":")[0],)
        groups.setdefault((each.verdict, *key) if each.verdict != "same" else ("same",), []).append(
            each
        )
    lines: list[Text] = []
    for members in sorted(
        groups.values(), key=lambda group: (group[0].verdict == "same", -len(group))
    ):
        first = members[0]
        lines += _verdict(page, f"{len(members)} × ", first)
        if first.reference_line:
            where = f"At the reference's line {first.reference_line}, {first.reference_code}"
            lines += page.hang(Text("  "), Text(where), extra=2)
        if first.message and first.verdict != "same":
            lines += page.hang(Text("  "), Text(first.message))
        names = (
            printable(each.submission) + (f":{each.line}" if each.line else "") for each in members
        )
        lines += [*page.hang(Text("  "), Text(", ".join(names), QUIET)), Text()]
    verdicts = [each.verdict for each in everyone]
    tally = ", ".join(
        f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(sorted(verdicts))
    )
    return lines + page.wrap(f"{counted(len(everyone), 'submission')}: {tally}", STRONG)


def print_report(everyone: list[Feedback]) -> None:
    console = Console()
    page = page_of(console).narrowed(max(console.width - 120, 0))
    is_one = len(everyone) == 1
    print_lines(
        console, _one_report(page, everyone[0]) if is_one else _class_report(page, everyone)
    )
