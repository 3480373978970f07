"""Git hooks: what they run, and how they are installed."""
