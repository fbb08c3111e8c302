"""Record a plain Python script and replay it step by step.

    trace = tracer.record("naive.py", library="library.py")
    trace.variables_at(8)

The recorded process imports this package too, so everything here is loaded on first use.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tracer.api import Trace, load, record
    from tracer.errors import TracerError
    from tracer.notebook import load_ipython_extension

__all__ = ["Trace", "TracerError", "load", "load_ipython_extension", "record"]
__version__ = "0.1.0"

_HOMES = {"TracerError": "tracer.errors", "load_ipython_extension": "tracer.notebook"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'tracer' has no attribute {name!r}")
    home = _HOMES.get(name, "tracer.api")
    __import__(home)
    return getattr(sys.modules[home], name)
