"""Cards drawn as Rich renderables, JSON, CSV, Markdown and HTML."""
