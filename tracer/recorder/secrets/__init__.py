"""Keeping passwords and keys out of a trace.

The child reports the secrets that it meets. The parent masks them once the run is over, so
a value is masked even where it was recorded before it was known to be one.
"""
