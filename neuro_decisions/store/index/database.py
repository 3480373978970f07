"""Opening a derived database, and making it anew if absent, damaged or of another version."""

import contextlib
import os
from collections.abc import Callable, Iterator

from neuro_decisions.store.index import schema
from neuro_decisions.store.sql import (
    Connection,
    SqliteError,
    exclusive,
    insert,
    is_damage,
    open_database,
)

FILE_NAME = "index.db"
_CACHE_KIB = 40_000


def connect(path: str, wait: float) -> Connection:
    db = open_database(path, timeout=wait, isolation_level=None)
    try:
        # Losing the last writes to a power cut only means reading those commits again.
        db.execute("PRAGMA synchronous = OFF")
    except SqliteError:
        db.close()
        raise
    return db


def connect_without_locks(path: str) -> Connection:
    """For reading where nothing can be written. A writer elsewhere may tear what is read."""
    from pathlib import Path

    return open_database(f"{Path(path).absolute().as_uri()}?mode=ro&immutable=1", uri=True)


def set_wait(db: Connection, seconds: float) -> None:
    db.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")


def create_tables(db: Connection) -> None:
    db.executescript(f"BEGIN; {schema.TABLES} PRAGMA user_version = {schema.VERSION}; COMMIT;")


def in_memory() -> Connection:
    db = connect(":memory:", 0)
    create_tables(db)
    return db


def version_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _open_if_sound(path: str, version: int, wait: float) -> Connection | None:
    if not os.path.exists(path):
        return None
    try:
        with contextlib.ExitStack() as unless_sound:
            db = unless_sound.enter_context(contextlib.closing(connect(path, wait)))
            if version_of(db) != version:
                return None
            unless_sound.pop_all()
            return db
    except SqliteError as error:
        if is_damage(error):
            return None
        raise


def _remove(path: str) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        with contextlib.suppress(FileNotFoundError):
            os.remove(path + suffix)


def _lock_of(path: str) -> str:
    return f"{path.removesuffix('.db')}.lock"


def open_or_make(
    path: str, version: int, fill: Callable[[Connection], object], wait: float
) -> Connection:
    if db := _open_if_sound(path, version, wait):
        return db
    with exclusive(_lock_of(path), wait):
        if db := _open_if_sound(path, version, wait):
            return db
        # Made aside, so that no other process ever opens half of it.
        draft = f"{path}.new"
        _remove(draft)
        try:
            with contextlib.closing(connect(draft, wait)) as db:
                fill(db)
                db.execute("PRAGMA journal_mode = WAL")
            _remove(path)
            os.replace(draft, path)
        finally:
            _remove(draft)
        return connect(path, wait)


def discard(path: str, wait: float) -> None:
    """Deletes a file in which a query met damage, so that the next reader makes another."""
    with exclusive(_lock_of(path), wait):
        _remove(path)


def open_index(folder: str, fill: Callable[[Connection], object], wait: float) -> Connection:
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    return open_or_make(os.path.join(folder, FILE_NAME), schema.VERSION, fill, wait)


def discard_index(folder: str, wait: float) -> None:
    discard(os.path.join(folder, FILE_NAME), wait)


def read_meta(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT key, value FROM meta"))


def write_meta(db: Connection, **values: str) -> None:
    insert(db, "meta", values.items(), "OR REPLACE")


def copy_in_memory(db: Connection) -> Connection:
    copy = in_memory()
    db.backup(copy)
    return copy


def hold_snapshot(db: Connection) -> None:
    """Until `release_snapshot`, no other process can move what this connection sees."""
    db.execute("BEGIN")


def release_snapshot(db: Connection) -> None:
    db.rollback()


@contextlib.contextmanager
def transaction(db: Connection) -> Iterator[None]:
    """Waits to be the only writer. What the block writes is kept whole, or not at all."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def clear(db: Connection) -> None:
    for table in (*schema.OWNED, *schema.OTHERS):
        db.execute(f"DELETE FROM {table}")


def expect_bulk(db: Connection) -> None:
    """Rows come in no order, and the default cache would keep spilling pages."""
    db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


def has_work_left(db: Connection) -> bool:
    """Whether a sync left definitions to read, or moves to verify."""
    sql = "SELECT 1 FROM unparsed UNION ALL SELECT 1 FROM departures WHERE guessed"
    return bool(db.execute(sql).fetchone())
