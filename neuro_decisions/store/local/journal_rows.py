"""The journal's rows in status.db."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from neuro_decisions.model.journal import Entry, Mark

if TYPE_CHECKING:
    from sqlite_utils import Database

COLUMNS = Entry._fields[: Entry._fields.index("changes")]


def ids_starting(db: sqlite3.Connection, prefix: str) -> list[str]:
    sql = "SELECT id FROM journal WHERE id BETWEEN ?1 AND ?1 || 'z'"
    return [entry for (entry,) in db.execute(sql, (prefix,))]


def read_entries(db: sqlite3.Connection, only: str | None = None) -> dict[str, Entry]:
    """By id, the oldest first, wherever each was written."""
    changes: dict[str, list[Mark]] = {}
    sql = (
        f"SELECT entry, {', '.join(Mark._fields)} FROM journal_changes "
        "WHERE ?1 IS NULL OR entry = ?1 ORDER BY number"
    )
    for entry, *change in db.execute(sql, (only,)):
        changes.setdefault(entry, []).append(Mark._make(change))
    sql = (
        f"SELECT {', '.join(COLUMNS)} FROM journal WHERE ?1 IS NULL OR id = ?1 "
        "ORDER BY julianday(date), number"
    )
    return {
        row[0]: Entry._make((*row, tuple(changes.get(row[0], ())), None))
        for row in db.execute(sql, (only,))
    }


def add_entry(db: Database, entry: Entry) -> None:
    places = ", ".join("?" * len(COLUMNS))
    sql = f"INSERT INTO journal ({', '.join(COLUMNS)}) VALUES ({places})"
    db.conn.execute(sql, entry[: len(COLUMNS)])
    add_changes(db, entry.id, entry.changes)


def add_changes(db: Database, entry: str, changes: Iterable[Mark]) -> None:
    sql = f"INSERT INTO journal_changes (entry, {', '.join(Mark._fields)}) VALUES (?,?,?,?,?,?)"
    db.conn.executemany(sql, ((entry, *change) for change in changes))


def replace_changes(db: Database, entry: Entry) -> None:
    """Stores an entry's changes again, in the order that it has them."""
    db.conn.execute("DELETE FROM journal_changes WHERE entry = ?", (entry.id,))
    add_changes(db, entry.id, entry.changes)
