"""The process around the recording: its start and end, its limits, its input and output."""
