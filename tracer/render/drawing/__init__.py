"""Figures drawn in characters, for a terminal and for Markdown alike."""
