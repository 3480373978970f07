"""Catching the index up with git, and opening a snapshot of it."""
