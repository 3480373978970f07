"""Which decisions a question, a prompt or an edit brings, and in what order."""
