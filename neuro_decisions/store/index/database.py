"""Opening index.db, and making it anew when it is absent, damaged or of another version."""

from __future__ import annotations

import contextlib
import os
import sqlite3

from neuro_decisions.store.index import schema
from neuro_decisions.store.sql import each, is_damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

FILE_NAME = "index.db"
_MOST_CACHED = 200_000
_CACHE_WAIT = 0.2
_OWN_PATH = "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"


def connect(path: str, wait: float) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=wait, isolation_level=None)
    try:
        # Losing the last writes to a power cut only means reading those commits again.
        db.execute("PRAGMA synchronous = OFF")
    except sqlite3.Error:
        db.close()
        raise
    return db


def create_tables(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {schema.TABLES} PRAGMA user_version = {schema.VERSION}; COMMIT;")


def in_memory() -> sqlite3.Connection:
    db = connect(":memory:", 0)
    create_tables(db)
    return db


def is_this_version(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == schema.VERSION)


def _open_if_sound(path: str, wait: float) -> sqlite3.Connection | None:
    if not os.path.exists(path):
        return None
    try:
        with contextlib.ExitStack() as unless_sound:
            db = unless_sound.enter_context(contextlib.closing(connect(path, wait)))
            if not is_this_version(db):
                return None
            unless_sound.pop_all()
            return db
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return None
        raise


@contextlib.contextmanager
def exclusive(path: str, wait: float) -> Iterator[None]:
    """A lock between processes that works wherever SQLite does, and dies with its holder."""
    with contextlib.closing(sqlite3.connect(path, timeout=wait, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("BEGIN IMMEDIATE")
        yield


def _remove(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        with contextlib.suppress(FileNotFoundError):
            os.remove(path + suffix)


def open_index(folder: str, wait: float) -> sqlite3.Connection:
    path = os.path.join(folder, FILE_NAME)
    if db := _open_if_sound(path, wait):
        return db
    os.makedirs(folder, exist_ok=True)
    with exclusive(os.path.join(folder, "index.lock"), wait):
        if db := _open_if_sound(path, wait):
            return db
        # Made aside, so that no other process ever opens half an index.
        draft = f"{path}.new"
        _remove(draft)
        with contextlib.closing(connect(draft, wait)) as db:
            create_tables(db)
            db.execute("PRAGMA journal_mode = WAL")
        _remove(path)
        os.replace(draft, path)
        return connect(path, wait)


def discard_index(folder: str, wait: float) -> None:
    """Deletes an index in which a query met damage, so that the next reader builds another."""
    with exclusive(os.path.join(folder, "index.lock"), wait):
        _remove(os.path.join(folder, FILE_NAME))


def read_meta(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT key, value FROM meta"))


def write_meta(db: sqlite3.Connection, **values: str) -> None:
    db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", values.items())


class Cache:
    """Results that their keys fully determine, such as a grade for given blob ids.

    It writes through a connection of its own, so that a reader keeps its snapshot, and it gives
    up rather than wait: whatever is not kept can be worked out again.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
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
        with contextlib.suppress(sqlite3.Error):
            path = self._db.execute(_OWN_PATH).fetchone()[0]
            if not path or not os.path.exists(path):
                return
            with contextlib.closing(connect(os.fsdecode(path), _CACHE_WAIT)) as db:
                db.execute("BEGIN IMMEDIATE")
                db.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", items.items())
                oldest = "(SELECT max(rowid) FROM cache) - ?"
                db.execute(f"DELETE FROM cache WHERE rowid < {oldest}", (_MOST_CACHED,))
                db.execute("COMMIT")
