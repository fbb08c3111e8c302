"""Lessons and courses on disk."""
