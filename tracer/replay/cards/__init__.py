"""Cards: which there are, and what each one holds."""
