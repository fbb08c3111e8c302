"""Running a Jinja template: ours, or an instructor's own."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateError,
    nodes,
)

from tracer.errors import TracerError

TEMPLATES = Path(__file__).with_name("templates")


def environment(filters: dict[str, Callable[..., Any]], escape_html: bool) -> Environment:
    found = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=escape_html,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    found.filters.update(filters)
    return found


def files_of(own: Path) -> list[Path]:
    """An instructor's template and those that it uses; its folder, if it computes their names."""
    found = [own]
    for path in found:
        try:
            tree = Environment().parse(path.read_text("utf-8-sig"))
        except (OSError, ValueError, TemplateError):
            continue  # `fill` reports it, if it matters.
        uses: Any = tree.find_all((nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport))
        for name in (use.template for use in uses):
            used = own.parent / str(name.value) if isinstance(name, nodes.Const) else own.parent
            if used not in found:
                found.append(used)
    return found


def fill(jinja: Environment, name: str, own: Path | None, **values: Any) -> str:
    """An instructor's template may extend `tracer/NAME`, and include files beside itself."""
    if own is None:
        return jinja.get_template(name).render(values)
    if not own.is_file():
        raise TracerError(f"{own}: no such file")
    beside = FileSystemLoader(own.parent, encoding="utf-8-sig")
    ours = FileSystemLoader(TEMPLATES)
    loader = ChoiceLoader([PrefixLoader({"tracer": ours}), beside, ours])
    try:
        return jinja.overlay(loader=loader, cache_size=0).get_template(own.name).render(values)
    except Exception as error:  # A template is a program, and can fail in any way.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename).name == own.name]
        where = f", line {lines[-1]}" if lines else ""
        cause = getattr(error, "message", None) or error
        raise TracerError(f"{own}{where}: {type(error).__name__}: {cause}") from None
