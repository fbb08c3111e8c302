"""Every code object met so far: the script's own, and what is known of the rest."""

from __future__ import annotations

from tracer.recorder.child.hook.verdicts import (
    CALLS_BACK,
    CHANGES_ANYTHING,
    CHANGES_FIRST_ARGUMENT,
    CHANGES_NOTHING,
    judge_library_code,
)
from tracer.recorder.child.objects import classes
from tracer.recorder.child.objects.scopes import ModuleScope
from tracer.recorder.child.own_frames import OWN_FOLDER
from tracer.recorder.child.source.files import COMPREHENSION_NAMES
from tracer.recorder.child.source.routines import Routine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from tracer.recorder.child.hook.state import HookState
    from tracer.recorder.child.objects.conditions import Conditions
    from tracer.recorder.child.source.files import SourceFile
    from tracer.recorder.child.source.points import Point
    from tracer.recorder.child.source.project import Project
    from tracer.recorder.child.source.routines import RoutineContext

    Verdict = Routine | Point | int
    """A routine to follow; the point that made a generator expression; or a verdict on library
    code, as from `judge_library_code`."""


class Catalogue:
    """Decides, once for each code object, whether to trace it or else what it may change."""

    def __init__(
        self, project: Project, context: RoutineContext, conditions: Conditions, state: HookState
    ) -> None:
        self.verdicts: dict[int, Verdict] = {}
        """By `id`: hashing a code object walks all its constants, every time."""
        self.modules: dict[int, ModuleScope] = {}
        self._project, self._context, self._conditions = project, context, conditions
        self._state = state
        self._kept_alive: list[CodeType] = []
        self._watched_methods: dict[int, CodeType] = {}

    def is_plain_library(self, frame: FrameType) -> bool:
        """A quick test: the code is not the script's, and starts no module or thread."""
        is_scripts = id(frame.f_globals) in self.modules
        return not is_scripts and frame.f_code.co_name not in ("<module>", "start")

    def judge(self, frame: FrameType) -> Verdict:
        code = frame.f_code
        verdict = self._follow(frame)
        if verdict is None:
            module = dict.get(frame.f_globals, "__name__")
            if code.co_filename.startswith(OWN_FOLDER):
                verdict = CHANGES_NOTHING
            else:
                verdict = judge_library_code(code, module if type(module) is str else "")
            if code.co_name == "<module>":
                return verdict  # Not kept: `eval` in a loop would make any number of these.
        self._kept_alive.append(code)
        self.verdicts[id(code)] = verdict
        return verdict

    def add_scope(self, call: int, namespace: dict[str, object]) -> ModuleScope:
        """From now on, record what is in a namespace as the variables of a module's call."""
        scope = self.modules[id(namespace)] = ModuleScope(call, namespace)
        return scope

    def open_script(self, source: SourceFile, namespace: dict[str, object]) -> Routine:
        """A routine for the script's top level, before any of it has run."""
        code = compile("", "", "exec")
        block = source.block_of(code)
        assert block
        self._context.script_namespaces.add(id(namespace))
        return Routine(code, source, block, self.add_scope(0, namespace), self._context)

    def watch_methods_of(self, base: type) -> None:
        """The script extends this library class, so its methods may write to recorded objects."""
        for method in classes.namespace_of(base).values():
            if type(method) is not classes.FunctionType or not method.__code__.co_argcount:
                continue
            code, module = method.__code__, dict.get(method.__globals__, "__name__")
            if id(method.__globals__) in self.modules or code.co_filename == "<string>":
                continue  # The script's own, or written by `dataclasses` or `namedtuple`.
            verdict = judge_library_code(code, module if type(module) is str else "")
            if verdict in (CHANGES_NOTHING, CALLS_BACK) and id(code) not in self._watched_methods:
                self._watched_methods[id(code)] = code
                self.verdicts[id(code)] = (
                    CHANGES_FIRST_ARGUMENT if verdict == CHANGES_NOTHING else CHANGES_ANYTHING
                )

    def _follow(self, frame: FrameType) -> Verdict | None:
        code = frame.f_code
        module = self.modules.get(id(frame.f_globals))
        if module is None and (code.co_name != "<module>" or frame.f_locals is not frame.f_globals):
            return None
        source = self._project.source_of(code.co_filename)
        if source is None:
            return None
        block = source.block_of(code)
        if block is None:
            return CHANGES_NOTHING if code.co_name in COMPREHENSION_NAMES[1:] else CHANGES_ANYTHING
        if module is None:
            module = self.add_scope(self._state.calls, frame.f_globals)
            self._context.script_namespaces.add(id(frame.f_globals))
        if source.watches_lifetimes:
            self._conditions.set("lifetimes_matter")
        routine = Routine(code, source, block, module, self._context)
        for expression, point in routine.generator_expressions():
            self._kept_alive.append(expression)
            self.verdicts[id(expression)] = point or CHANGES_ANYTHING
        return routine
