"""Putting our hooks and server into each agent's settings, and checking them."""
