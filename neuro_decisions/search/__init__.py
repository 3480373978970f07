"""Finding decisions by their words or their meaning."""
