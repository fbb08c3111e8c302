"""The trace functions, which turn the interpreter's events into steps."""
