"""The hub's authority, on PostgreSQL or SQLite. All of the hub's SQL is here."""
