"""The links between decisions, and what follows from them."""
