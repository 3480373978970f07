"""Installing the git hooks, and checking that they would run."""
