"""Generated code that records a statement's writes without comparing everything."""
