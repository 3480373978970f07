"""From a commit message to the statements in it."""
