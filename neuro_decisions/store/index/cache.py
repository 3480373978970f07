"""The index's cache of what is slow to work out."""

import contextlib
import os
from collections.abc import Sequence

from neuro_decisions.store.index.database import connect, transaction
from neuro_decisions.store.sql import Connection, SqliteError, each, insert

_MOST_CACHED = 200_000
_CACHE_WAIT = 0.2
_OWN_PATH = "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"


def arrival_key(path: str) -> str:
    """Under this, the commits of the decisions whose code was followed to a file."""
    return f"moved to {path!a}"


class Cache:
    """Results that their keys fully determine, such as a grade for given blob ids.

    It writes through a connection of its own, so that a reader keeps its snapshot, and it gives
    up rather than wait: whatever is not kept can be worked out again.
    """

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._recent: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}

    def get(self, keys: Sequence[str]) -> dict[str, str]:
        found = {key: self._recent[key] for key in keys if key in self._recent}
        sql = "SELECT key, value FROM cache WHERE key IN (*)"
        return found | dict(each(self._db, sql, (key for key in keys if key not in found)))

    def put(self, items: dict[str, str]) -> None:
        self._recent.update(items)
        self._unsaved.update(items)
        if len(self._unsaved) > 1000:
            self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        items, self._unsaved = self._unsaved, {}
        with contextlib.suppress(SqliteError):
            path = self._db.execute(_OWN_PATH).fetchone()[0]
            if not path or not os.path.exists(path):
                return
            with contextlib.closing(connect(os.fsdecode(path), _CACHE_WAIT)) as db, transaction(db):
                insert(db, "cache", items.items(), "OR REPLACE")
                oldest = "(SELECT max(rowid) FROM cache) - ?"
                db.execute(f"DELETE FROM cache WHERE rowid < {oldest}", (_MOST_CACHED,))
