"""index.db: what is derived from git, and can be rebuilt."""
