"""Finding a step: the next change of a variable, visit to a line, or match of a text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from tracer.replay.cards.failures import step_card
from tracer.replay.flow.run import Run
from tracer.replay.values.holders import objects_inside
from tracer.replay.values.scopes import named_variables
from tracer.trace.history import History, Stint

SEARCHED_STEPS = 5000
"""How far one search reads values. Source lines and output are searched to the end."""
_WATCHED_OBJECTS = 5000


def _nearest(step_lists: Iterable[list[int]], step: int, forwards: bool) -> int | None:
    found = []
    for steps in step_lists:
        place = bisect_right(steps, step) if forwards else bisect_left(steps, step) - 1
        if 0 <= place < len(steps):
            found.append(steps[place])
    return (min if forwards else max)(found, default=None)


def next_visit(history: History, file: int, line: int, step: int) -> int | None:
    """The next step on a line, starting again from the top if there is none."""
    recording = history.recording
    statements = (recording.statements[action.statement] for action in recording.actions)
    visits = [
        steps
        for statement, steps in zip(statements, history.steps_by_action, strict=True)
        if statement.file == file and statement.line <= line <= statement.end_line
    ]
    return _nearest(visits, step, True) or _nearest(visits, 0, True)


def next_own_step(history: History, step: int) -> int | None:
    """Step over: past any calls, to this call's next step or else its caller's."""
    for stint in history.stack(step):
        following = history.next_own_step(stint.call, step)
        if following and following <= stint.last:
            return following
    return None


def step_after_call(history: History, stint: Stint) -> int | None:
    """Step out: the caller's next step."""
    return history.next_own_step(stint.below.call, stint.last) if stint.below else None


def next_change(run: Run, name: str, step: int, forwards: bool) -> int | None:
    history = run.history
    actions = zip(history.recording.actions, history.steps_by_action, strict=True)
    bindings = [steps for action, steps in actions if name in action.binds]
    for scope in history.scopes(history.stint(step).call):
        bindings.append(history.bindings(scope).get(name, []))
    watched: list[int] = []
    while True:
        if value := named_variables(history, history.stint(step).call, [name], step).get(name):
            watched = [each.identity for each in objects_inside(value, _WATCHED_OBJECTS).objects]
        objects = map(history.objects.__getitem__, watched)
        nearest = (
            each.next_edit(step) if forwards else each.previous_edit(step) for each in objects
        )
        edits = sorted(filter(None, nearest))
        found = _nearest([*bindings, edits], step, forwards)
        if found is None or found > len(history):
            return None
        step = found
        changes = run.changes(history.stint(step).call, step, step)
        if step in edits or any(change.name == name and not change.stays for change in changes):
            return step


def next_match(run: Run, text: str, step: int) -> tuple[int | None, bool]:
    """The next step whose code, title or output holds a text; and whether the search was whole."""
    history, wanted = run.history, text.casefold()
    recording = history.recording
    in_code = [
        steps
        for action, steps in zip(recording.actions, history.steps_by_action, strict=True)
        if wanted in run.summary(recording.statements[action.statement]).casefold()
    ]
    in_output = [
        min(piece.step, len(history))
        for piece in history.outputs
        if wanted in piece.text.casefold()
    ]
    found = _nearest([*in_code, in_output], step, True)
    stop = min(found or len(history) + 1, step + 1 + SEARCHED_STEPS)
    for candidate in range(step + 1, stop):
        if wanted in step_card(run, candidate).title.casefold():
            return candidate, True
    return found, stop == (found or len(history) + 1)
