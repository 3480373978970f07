"""From a decision file to the statement in it."""
