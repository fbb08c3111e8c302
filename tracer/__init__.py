"""Record a plain Python script and replay it step by step."""
