"""Search by meaning, which needs the `semantic` extra. Nothing but `core.search` imports it."""
