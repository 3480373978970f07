"""How much of a decision's code has changed."""
