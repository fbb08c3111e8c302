"""A script against its NumPy version: their results, and the arrays that match its loops."""
