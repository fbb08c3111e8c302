"""The one view of a recorded value. No other package knows how values are stored.

Importing a kind's module registers it.
"""

from tracer.replay.values import arrays, instances, keyed, linear, strings

__all__ = ["arrays", "instances", "keyed", "linear", "strings"]
