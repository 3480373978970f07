"""Reading source code, so that only a change of meaning shows."""
