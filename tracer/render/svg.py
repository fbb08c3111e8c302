"""Plots as SVG. Groups differ by shape as well as by colour."""

from markupsafe import Markup

from tracer.replay.figures.plots import Picture

_WIDTH, _HEIGHT = 360, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 344, 14, 160
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5 5 9h-10z",
    "m0 5 5-9h-10z",
)
_CROSS = "m-6-6 12 12m0-12-12 12"
SHAPE_NAMES = "●■▲▼"


def _label(x: float, y: float, text: str, anchor: str) -> Markup:
    return Markup('<text x="{:.0f}" y="{:.0f}" class="{}">{}</text>').format(x, y, anchor, text)


def _path(kind: str, outline: str) -> Markup:
    return Markup('<path class="{}" d="{}"/>').format(kind, outline) if outline else Markup()


def svg(picture: Picture) -> Markup:
    (left, right), (bottom, top) = picture.extent()
    if picture.kind == "bars":
        left, right = -0.5, len(picture.xs) - 0.5
    inset = 0 if picture.kind == "bars" else 10

    def place(x: float, y: float) -> tuple[int, int]:
        across, up = (x - left) / (right - left), (y - bottom) / (top - bottom)
        return (
            round(_LEFT + inset + across * (_RIGHT - _LEFT - 2 * inset)),
            round(_BOTTOM - inset - up * (_BOTTOM - _TOP - inset)),
        )

    points = list(map(place, picture.xs, picture.ys))
    parts = [_path("axis", f"M{_LEFT} {_TOP - 6}V{_BOTTOM}H{_RIGHT}")]
    parts += [_label(_LEFT - 6, place(left, y)[1] + 4, f"{y:.4g}", "end") for y in (bottom, top)]
    if picture.kind == "bars":
        parts += _bars(picture, points, place(0, 0)[1])
    else:
        parts += [_label(place(x, top)[0], _BOTTOM + 17, f"{x:.4g}", "mid") for x in (left, right)]
    if picture.kind == "line":
        parts.append(_path("line", "M" + "L".join(f"{x} {y}" for x, y in points)))
        parts.append(_path("g0", "M{} {}".format(*points[-1]) + _SHAPES[0]))
    elif picture.kind == "scatter":
        parts += _scatter(picture, points)
        centres = (place(*centre) for centre in picture.centres)
        parts.append(_path("centre", "".join(f"M{x} {y}{_CROSS}" for x, y in centres)))
    opening = Markup('<svg viewBox="0 0 {} {}" role="img" aria-label="{}">')
    return (
        opening.format(_WIDTH, _HEIGHT, _describe(picture))
        + Markup().join(parts)
        + Markup("</svg>")
    )


def _bars(picture: Picture, tops: list[tuple[int, int]], zero: int) -> list[Markup]:
    width = max(min(round((_RIGHT - _LEFT) / len(tops) * 0.7), 36), 1)
    outlines, parts = {"g0": "", "g1": ""}, []
    for index, (x, y) in enumerate(tops):
        outlines["g1" if index in picture.marked else "g0"] += (
            f"M{x - width // 2} {zero}V{y}h{width}V{zero}z"
        )
        if index in picture.marked or len(tops) <= 12:
            parts.append(_label(x, _BOTTOM + 17, picture.marked.get(index, str(index)), "mid"))
    return [_path(kind, outline) for kind, outline in outlines.items()] + parts


def _scatter(picture: Picture, points: list[tuple[int, int]]) -> list[Markup]:
    names, outlines = picture.group_names(), dict[str, str]()
    for index, (x, y) in enumerate(points):
        group = (
            names.index(picture.groups[index]) % len(_SHAPES)
            if index < len(picture.groups)
            else None
        )
        kind = "ungrouped" if group is None else f"g{group}"
        outlines[kind] = outlines.get(kind, "") + f"M{x} {y}{_SHAPES[group or 0]}"
        if index in picture.marked:
            outlines["ring"] = (
                outlines.get("ring", "") + f"M{x - 9} {y}a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
            )
    return [_path(kind, outline) for kind, outline in outlines.items()]


def _describe(picture: Picture) -> str:
    pairs = zip(picture.xs[:12], picture.ys, strict=False)
    values = ", ".join(
        f"({x:.4g}, {y:.4g})" if picture.kind == "scatter" else f"{y:.4g}" for x, y in pairs
    )
    return f"{picture.kind} plot of {picture.title}: {values}{' and more' * (len(picture.xs) > 12)}"
