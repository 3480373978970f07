"""Pure rules over small immutable records: no git, SQLite or terminal."""
