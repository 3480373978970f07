"""status.db: the verdicts and the journal, which nothing else can reproduce."""
