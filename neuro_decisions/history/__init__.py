"""The reasons in commits that record no decision."""
