"""Search by meaning, which needs the `semantic` extra."""
