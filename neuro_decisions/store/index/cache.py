"""cache.db: what is slow to work out, kept once for all the worktrees of a clone."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from zlib import crc32

from neuro_decisions.store.home import home
from neuro_decisions.store.index import database, schema
from neuro_decisions.store.sql import Connection, SqliteError, each, insert, is_busy, is_unwritable

FILE_NAME = "cache.db"
_FORMAT = 1
_TABLE = "CREATE TABLE cache (key TEXT NOT NULL UNIQUE, value TEXT NOT NULL, seal INTEGER NOT NULL)"
_ROWS = "SELECT CAST(key AS BLOB), CAST(value AS BLOB), seal FROM cache WHERE key IN (*)"
_MOST_CACHED = 500_000
_MOST_UNSAVED = 1000
_WAIT = 0.2


def arrival_key(path: str) -> str:
    """Under this, the commits of the decisions whose code was followed to a file."""
    return f"moved to {path!a}"


def _create(db: Connection) -> None:
    db.executescript(f"{_TABLE}; PRAGMA user_version = {_FORMAT}")


class Cache:
    """Results that their keys fully determine, on any branch, such as a grade for given blob ids.

    No fault of it reaches the caller, as whatever is not kept can be worked out again. A row is
    sealed with a checksum, so that one is passed over if it is damaged, or was written by another
    version of the index, or for a shallow history of another depth.
    """

    def __init__(self, status_folder: str | None = None, shallow: Sequence[str] = ()) -> None:
        self._folder = status_folder
        self._edition = crc32(" ".join([str(schema.VERSION), *shallow]).encode())
        self._db: Connection | None = None
        self._unsaved: dict[str, str] = {}
        self._puts = 0

    @cached_property
    def _path(self) -> str | None:
        return self._folder and os.path.join(home(self._folder), FILE_NAME)

    @cached_property
    def _read_only(self) -> Connection | None:
        """The clone's own file, where ours is a spare."""
        if self._folder and (real := os.path.join(self._folder, FILE_NAME)) != self._path:
            with contextlib.suppress(SqliteError):
                return database.connect_without_locks(real)
        return None

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            pass
        except (SqliteError, UnicodeDecodeError) as error:
            if not (isinstance(error, SqliteError) and (is_busy(error) or is_unwritable(error))):
                self._disconnect()
                with contextlib.suppress(SqliteError, OSError):
                    database.discard(str(self._path), _WAIT)

    def _connected(self, wait: float = _WAIT) -> Connection:
        self._db = self._db or database.open_or_make(str(self._path), _FORMAT, _create, wait)
        database.set_wait(self._db, wait)
        return self._db

    def _seal(self, key: bytes, value: bytes) -> int:
        return crc32(value, crc32(key, self._edition))

    def _read(self, db: Connection, keys: Sequence[str], found: dict[str, str]) -> None:
        for key, value, seal in each(db, _ROWS, (key for key in keys if key not in found)):
            if seal == self._seal(key or b"", value or b""):
                found[key.decode()] = value.decode()

    def get(self, keys: Sequence[str]) -> dict[str, str]:
        found = {key: self._unsaved[key] for key in keys if key in self._unsaved}
        if len(found) == len(keys) or not self._path:
            return found
        if self._db or os.path.exists(self._path):
            with self._forgiving():
                self._read(self._db or self._connected(), keys, found)
        if self._read_only:
            with contextlib.suppress(SqliteError, UnicodeDecodeError):
                self._read(self._read_only, keys, found)
        return found

    def put(self, items: dict[str, str]) -> None:
        self._unsaved.update(items)
        self._puts += len(items)
        if self._puts > _MOST_UNSAVED:
            self.save()

    def save(self, wait: float = _WAIT) -> bool:
        """Whether all that was put is now in the file."""
        self._puts = 0
        if self._unsaved and self._path:
            rows = [(k, v, self._seal(k.encode(), v.encode())) for k, v in self._unsaved.items()]
            with self._forgiving():
                with database.transaction(db := self._connected(wait)):
                    insert(db, "cache", rows, "OR REPLACE")
                    oldest = "(SELECT max(rowid) FROM cache) - ?"
                    db.execute(f"DELETE FROM cache WHERE rowid < {oldest}", (_MOST_CACHED,))
                self._unsaved.clear()
        return not self._unsaved

    def clear(self, wait: float) -> None:
        if self._path and os.path.exists(self._path):
            with self._forgiving():
                self._connected(wait).execute("DELETE FROM cache")

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    def close(self) -> None:
        self.save()
        self._disconnect()
        if read_only := vars(self).pop("_read_only", None):
            read_only.close()
