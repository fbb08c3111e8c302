"""Shared by the NumPy versions of the lessons."""
