"""Qdrant, as a copy of the database that may be late, wrong or gone."""
