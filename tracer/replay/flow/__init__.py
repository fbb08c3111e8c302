"""The course of a run: its source, loops, calls and exceptions."""
