"""A decision's status, and the verdicts that overrule it."""
