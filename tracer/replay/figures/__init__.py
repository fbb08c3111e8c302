"""Figures as data. Drawing them is the renderers' work."""
