"""`suggest ID`: the areas and subjects that a decision file could state."""
