"""The background worker, and the checks of `doctor`."""
