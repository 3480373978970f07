"""Keeping the index in step with the working tree's decision files."""
