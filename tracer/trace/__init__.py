"""The trace: its types, its records, loading, saving and the schema."""
