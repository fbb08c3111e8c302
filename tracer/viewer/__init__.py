"""The full-screen viewer: keys and panes around the terminal renderer."""
