"""Writing decisions into files."""
