"""Starting a program that is not run as a script: a module, or chosen calls into a file.

The interpreter is given a one-line command that calls `Launcher.run`. No frame of ours is stepped,
or shows in a traceback.
"""

from __future__ import annotations

import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader

from tracer.recorder import protocol
from tracer.recorder.child.objects.classes import ModuleType
from tracer.recorder.child.own_frames import OWN_FOLDER
from tracer.recorder.child.source.syntax import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType

    from tracer.recorder.child.hook.selective import SelectiveRecorder
    from tracer.recorder.child.source.project import Project


class ScriptLoader(SourceFileLoader):
    """Makes `import` run the script in a module that the recorder already knows.

    It never uses cached bytecode, which may be older than the source that the trace shows.
    """

    def __init__(self, name: str, path: str) -> None:
        super().__init__(name, path)
        self.module = ModuleType(name)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != self.name:
            return None
        sys.meta_path.remove(self)
        spec = ModuleSpec(name, self, origin=self.path)
        spec.has_location = True
        if self.is_package(name):
            spec.submodule_search_locations = [os.path.dirname(self.path)]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.module

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Launcher:
    """Runs a module as `python -m` does, or loads a file and then makes the calls."""

    def __init__(
        self, recorder: SelectiveRecorder, project: Project, settings: dict[str, str]
    ) -> None:
        self._recorder, self._project = recorder, project
        self._name, self._import_root = settings["MODULE"], settings["IMPORT_ROOT"]
        self._calls = project.add_calls(protocol.unpack(settings["CALLS"]))
        self._is_runner = not os.path.isfile(project.script)
        self._loader: ScriptLoader | None = None

    def install(self) -> None:
        main = vars(sys.modules["__main__"])
        main[protocol.LAUNCHER] = self.run
        if self._calls:
            if self._name.partition(".")[0] in sys.modules:  # As for a file named `os.py`.
                self._name = f"{self._name.replace('.', '_')}_"
            self._loader = ScriptLoader(self._name, self._project.script)
            namespace = vars(self._loader.module)
        else:
            # A runner's own globals are a library's, and are not recorded.
            namespace = {"__name__": "__main__"} if self._is_runner else main
        self._recorder.open_top_level(self._project.script_source(), namespace)

    def run(self) -> None:
        del vars(sys.modules["__main__"])[protocol.LAUNCHER]
        if not sys.flags.safe_path:
            sys.path[0] = self._import_root
        try:
            if self._loader:
                self._load(self._loader)
                self._make_calls(vars(self._loader.module))
            else:
                self._run_module()
        except BaseException as error:
            self._recorder.script_raised = True
            error.__traceback__ = _from_the_program(error.__traceback__)
            if isinstance(error, (SystemExit, KeyboardInterrupt)):
                raise
            # What the interpreter would do, if it could leave out the frame of its command.
            sys.last_value = error
            sys.excepthook(type(error), error, error.__traceback__)
            raise SystemExit(1) from None
        self._recorder.script_raised = False

    def _load(self, loader: ScriptLoader) -> None:
        recorder = self._recorder
        sys.meta_path.insert(0, loader)
        recorder.is_loading = True
        try:
            __import__(self._name)
        except BaseException as error:
            recorder.log_whole_module(error)
            raise
        finally:
            recorder.is_loading = False
        recorder.log_whole_module(None)

    def _make_calls(self, namespace: dict[str, object]) -> None:
        for filename, tree in self._calls.items():
            statement = tree.body[0]
            self._recorder.expects_result = isinstance(statement, ast.Expr)
            if isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), filename, "eval", dont_inherit=True)
            else:
                code = compile(tree, filename, "exec", dont_inherit=True)
            eval(code, namespace)

    def _run_module(self) -> None:
        import runpy

        sys.argv[0] = "-m"
        failure: BaseException | None = None
        try:
            runpy._run_module_as_main(self._name)  # type: ignore[attr-defined]  # As `-m` does.
        except BaseException as error:
            failure = None if isinstance(error, SystemExit) else error
            raise
        finally:
            if self._is_runner:
                vars(sys).pop("last_value", None)  # pytest leaves a failed test's exception there.
                self._recorder.log_whole_module(failure)


def _from_the_program(entry: TracebackType | None) -> TracebackType | None:
    """A traceback without the frames that launched the program."""
    launching = (OWN_FOLDER, "<frozen importlib.")
    while entry and entry.tb_frame.f_code.co_filename.startswith(launching):
        entry = entry.tb_next
    return entry
