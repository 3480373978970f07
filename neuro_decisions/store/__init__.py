"""The two SQLite files: the derived index, and the precious status store."""
