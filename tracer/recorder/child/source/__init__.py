"""The script's code: its statements, the places where steps start, and the calls that run them."""
