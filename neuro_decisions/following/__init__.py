"""The decisions of other repositories that this clone keeps, read-only, from a hub."""
