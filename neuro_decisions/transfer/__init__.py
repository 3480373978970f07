"""Moving verdicts and the journal into and out of a clone."""
