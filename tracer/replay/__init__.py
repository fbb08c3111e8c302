"""What a trace shows: values as text, changes, folded loops, cards and the NumPy side."""
