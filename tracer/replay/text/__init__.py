"""Text for readers. It is made last, and nothing reads it back."""
