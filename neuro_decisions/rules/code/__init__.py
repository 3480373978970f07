"""Comparing source text so that only a change of meaning shows."""
