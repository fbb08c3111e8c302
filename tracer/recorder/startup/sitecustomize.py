"""Starts the recorder in a child whose PYTHONPATH begins with this folder.

The interpreter then runs the script itself, so `__main__`, `sys.argv`, tracebacks and shutdown are
those of plain Python, with no frame of ours beneath the script's.
"""

import builtins
import gc
import os
import sys


def start_recorder() -> None:
    here = os.path.dirname(__file__)
    sys.path.remove(here)
    modules_before = set(sys.modules)
    sys.path.insert(0, os.path.normpath(os.path.join(here, "..", "..", "..")))
    collecting = gc.isenabled()
    gc.disable()  # Collections would slow these imports, which leave almost no garbage.
    try:
        from tracer.recorder.child.process.session import Session
    finally:
        if collecting:
            gc.enable()
    del sys.path[0]
    # The script must be free to import its own `opcode.py` or `tracer.py`.
    for name in set(sys.modules) - modules_before:
        if name.startswith("tracer."):  # Nor do we want the script's `builtins.len = ...`.
            namespace = vars(sys.modules[name])
            namespace.update({**vars(builtins), **namespace})
        if name not in sys.builtin_module_names:
            del sys.modules[name]

    session = Session()
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)  # The installation's own sitecustomize, which this one hides.
    except ModuleNotFoundError:
        sys.modules[__name__] = this_module
    finally:
        session.start()


start_recorder()
