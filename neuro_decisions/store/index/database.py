"""Opening index.db, and making it anew when it is absent, damaged or of another version."""

import contextlib
import os
from collections.abc import Iterator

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


def create_tables(db: Connection) -> None:
    db.executescript(f"BEGIN; {schema.TABLES} PRAGMA user_version = {schema.VERSION}; COMMIT;")


def in_memory() -> Connection:
    db = connect(":memory:", 0)
    create_tables(db)
    return db


def is_this_version(db: Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == schema.VERSION)


def _open_if_sound(path: str, wait: float) -> Connection | None:
    if not os.path.exists(path):
        return None
    try:
        with contextlib.ExitStack() as unless_sound:
            db = unless_sound.enter_context(contextlib.closing(connect(path, wait)))
            if not is_this_version(db):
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


def open_index(folder: str, wait: float) -> Connection:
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
