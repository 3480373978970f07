"""Snapshots of the documents that a decision derives from."""
