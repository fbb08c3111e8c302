"""Which pane goes where, for a terminal of a given size."""

from typing import NamedTuple

from tracer.render.terminal.printout import SIDE_BY_SIDE

BORDER = 2
_THREE_COLUMNS = 190
_SMALLEST_PANE = 3
_CARD_WIDTH = 84


class PaneColumn(NamedTuple):
    """Panes that stand one above the other."""

    left: int
    width: int
    panes: list[str]


def is_narrow(width: int) -> bool:
    return width < SIDE_BY_SIDE


def columns_for(width: int, available: list[str], chosen: str, zoomed: bool) -> list[PaneColumn]:
    """A narrow terminal has the card and one chosen pane beneath it."""
    if zoomed:
        return [PaneColumn(0, width, [chosen])]
    if is_narrow(width):
        return [PaneColumn(0, width, list(dict.fromkeys(["card", chosen])))]
    if width >= _THREE_COLUMNS:
        side = (width - _CARD_WIDTH) // 2
        widths = [side, width - 2 * side, side]
        groups = [["source", "stack", "output"], ["card", "plot"], ["NumPy", "variables"]]
    else:
        main = min(max(_CARD_WIDTH, width * 11 // 20), width - 44)
        widths = [main, width - main]
        groups = [["card", "source"], ["NumPy", "plot", "variables", "stack", "output"]]
    lefts = [sum(widths[:index]) for index in range(len(widths))]
    shown = [[pane for pane in group if pane in available] for group in groups]
    return list(map(PaneColumn, lefts, widths, shown))


def share_height(height: int, needs: dict[str, int], favourite: str) -> dict[str, int]:
    """The card gets what it needs first. The others share fairly; one with no room gets none."""
    wants = {pane: need + BORDER for pane, need in needs.items()}
    given = dict.fromkeys(wants, 0)
    others = sorted(
        (pane for pane in wants if pane != "card"), key=lambda pane: (pane != "plot", wants[pane])
    )
    if "card" in wants:
        reserved = min(wants[favourite], height // 2) if favourite in others else 0
        given["card"] = min(wants["card"], height - reserved)
    left = height - sum(given.values())
    while others and left < _SMALLEST_PANE * len(others):
        others.remove(next(pane for pane in reversed(wants) if pane in others))
    for index, pane in enumerate(others):
        waiting = len(others) - index
        # Half a plot says nothing, so it takes more than its share if the rest can still be read.
        whole = pane == "plot" and left - wants[pane] >= 2 * _SMALLEST_PANE * (waiting - 1)
        given[pane] = wants[pane] if whole else min(wants[pane], left // waiting)
        left -= given[pane]
    stretched = next((pane for pane in ("card", "variables", "source") if given.get(pane)), None)
    if stretched == "card" and len(others) == 1 and others[0] != "plot":
        stretched = others[0]
    given[stretched or next(iter(wants))] += left
    return given
