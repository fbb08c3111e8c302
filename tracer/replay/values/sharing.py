"""Mutable objects that are reached by more than one path."""

from itertools import islice
from typing import NamedTuple

from tracer.replay.text.phrases import MORE
from tracer.replay.values.containers import Container
from tracer.replay.values.value import NamedPath, Value

_PATHS_SHOWN = 4


class Sharing(NamedTuple):
    """The paths that lead to one object."""

    paths: list[NamedPath]

    @property
    def names(self) -> set[str]:
        return {path.name for path in self.paths}

    def __str__(self) -> str:
        """Such as `sums[0] is sums[1]`."""
        shown = " is ".join(map(str, self.paths[:_PATHS_SHOWN]))
        return f"{shown} is {MORE}" if len(self.paths) > _PATHS_SHOWN else shown


def sharing(variables: dict[str, Value], budget: int = 300) -> list[Sharing]:
    """It looks at about `budget` objects, nearest first."""
    frontier = [(NamedPath(name, ()), value) for name, value in variables.items()]
    paths: dict[int, list[NamedPath]] = {}
    for way, value in frontier:
        if not isinstance(value, Container):
            continue
        is_new = value.identity not in paths and len(frontier) < budget
        if is_new and value.has_places and next(value.held_objects(budget // 4), None) is not None:
            for selector, item in islice(value.children(), budget // 4):
                if item.identity is not None:
                    frontier.append((NamedPath(way.name, (*way.path, selector)), item))
        paths.setdefault(value.identity, [])
        if value.is_mutable and value.type.base != "frozenset":
            paths[value.identity].append(way)
    return [Sharing(found) for found in paths.values() if len(found) > 1]
