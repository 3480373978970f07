"""With `--teach`: asking for a decision while its reason is fresh. Nothing is recorded."""
