"""What changed between two steps, as data; and in `wording`, as text."""
