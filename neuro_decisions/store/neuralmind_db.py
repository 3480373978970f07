"""Reading neuralmind's own store."""

import contextlib
import os
import shutil
import sqlite3
import tempfile

from neuro_decisions.errors import DecisionsError

_COLUMNS = ("id", "rationale", "commit_sha", "updated_at", "evidence", "tags")


def invalidated_rows(path: str) -> list[tuple[str, ...]]:
    """From a copy: SQLite writes beside a database in WAL mode even to read it."""
    if not os.path.isfile(path):
        raise DecisionsError(f"there is no {path}; if neuralmind's store is elsewhere, name it")
    columns = ", ".join(f"CAST(coalesce({name}, '') AS TEXT)" for name in _COLUMNS)
    sql = f"SELECT {columns} FROM decisions WHERE status = 'INVALIDATED' ORDER BY updated_at"
    with tempfile.TemporaryDirectory() as folder:
        copy = os.path.join(folder, "memory.db")
        for suffix in ("", "-wal"):
            if os.path.isfile(path + suffix):
                shutil.copyfile(path + suffix, copy + suffix)
        try:
            with contextlib.closing(sqlite3.connect(copy)) as db:
                db.text_factory = lambda raw: raw.decode(errors="replace")
                return db.execute(sql).fetchall()
        except sqlite3.DatabaseError as error:
            raise DecisionsError(
                f"{path} is not a neuralmind decision store ({error}); nothing was imported"
            ) from None
