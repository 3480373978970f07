"""Opening status.db. Each write is one transaction, and leaves a backup beside it."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping

from neuro_decisions.errors import Busy, StoreError
from neuro_decisions.model.rulings import INVALIDATE, KINDS, RENAME, RESTORE, Ruling, Verdict
from neuro_decisions.store.sql import (
    Connection,
    SqliteError,
    damage_in,
    exclusive,
    is_busy,
    is_damage,
    open_database,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.store.local.writer import Writer

FILE_NAME = "status.db"
BACKUP_NAME = "status.db.backup"
APPLICATION_ID = 0x6E444543  # "nDEC"
VERSION = 2  # the number of migrations in migrations.py
_WAIT = 30


def damaged(path: str, cause: object) -> StoreError:
    backup = os.path.join(os.path.dirname(path), BACKUP_NAME)
    way_out = (
        f"move it aside and copy {backup}, made after the last write, into its place"
        if os.path.exists(backup)
        else "restore it from a backup, or move it aside to go on without its verdicts and journal"
    )
    return StoreError(f"{path} is damaged ({cause}) and was left as it is.\nTo recover, {way_out}.")


@contextlib.contextmanager
def explained(path: str) -> Iterator[None]:
    """Turns what SQLite says of status.db into an error that names the file and the way out."""
    try:
        yield
    except SqliteError as error:
        if is_damage(error):
            raise damaged(path, error) from None
        if is_busy(error):
            raise Busy(f"another process is holding {path}; try again") from None
        raise StoreError(f"cannot use {path} ({error}); nothing was changed") from None


def stored_version(db: Connection, path: str) -> int:
    """Raises unless this is a status store that we can read."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise StoreError(
            f"{path} was written by a newer version (format {version}; this one reads {VERSION}). "
            "Upgrade neuro-decisions; nothing was changed."
        )
    # The file only ever appears whole, so an empty one has been cut short.
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise damaged(path, "it is empty, or another program's")
    return version


@contextlib.contextmanager
def reading(folder: str, wait: float = 10) -> Iterator[Connection | None]:
    """A plain connection to the store, or None while nothing has been stored."""
    path = os.path.join(folder, FILE_NAME)
    if not os.path.exists(path):
        yield None
        return
    with explained(path), contextlib.closing(open_database(path, timeout=wait)) as db:
        if stored_version(db, path) == VERSION or _migrated(folder):
            db.execute("BEGIN")
            yield db
            return
        from neuro_decisions.store.local.writer import Writer

        with contextlib.closing(open_database(":memory:", isolation_level=None)) as copy:
            db.backup(copy)
            yield Writer(copy, APPLICATION_ID).connection


def _migrated(folder: str) -> bool:
    """False where the store cannot be written, which must not stop it being read."""
    try:
        with writing(folder):
            return True
    except (OSError, StoreError):
        return False


def _draft(path: str) -> str:
    """A name beside `path` to build a file under, cleared of what a killed writer left."""
    for leftover in (f"{path}.new", f"{path}.new-journal"):
        with contextlib.suppress(FileNotFoundError):
            os.remove(leftover)
    return f"{path}.new"


def _back_up(path: str, backup: str) -> None:
    draft = _draft(backup)
    with (
        contextlib.closing(open_database(path, timeout=_WAIT)) as db,
        contextlib.closing(open_database(draft)) as copy,
    ):
        db.backup(copy)
    os.replace(draft, backup)


@contextlib.contextmanager
def _transaction(path: str, *, new: bool) -> Iterator[Writer]:
    from neuro_decisions.store.local.writer import Writer

    with contextlib.closing(open_database(path, timeout=_WAIT, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        if not new:
            stored_version(db, path)
        # SQLite would write around damage in the pages that this transaction does not touch.
        if cause := damage_in(db):
            raise damaged(path, cause)
        yield Writer(db, APPLICATION_ID)
        db.execute("COMMIT")


@contextlib.contextmanager
def writing(folder: str) -> Iterator[Writer]:
    """The store at the current version, inside a transaction that commits when the block ends."""
    path = os.path.join(folder, FILE_NAME)
    os.makedirs(folder, exist_ok=True)
    with explained(path), exclusive(os.path.join(folder, "status.lock"), _WAIT):
        new = not os.path.exists(path)
        target = _draft(path) if new else path
        with _transaction(target, new=new) as writer:
            yield writer
        if new:
            os.replace(target, path)
        # The write is done. A disk too full for the copy must not make it look refused.
        with contextlib.suppress(OSError, SqliteError):
            _back_up(path, os.path.join(folder, BACKUP_NAME))


def verified_count(folder: str) -> int | None:
    """How many verdicts there are, once all of the file has been checked. None with no file."""
    with reading(folder) as db:
        if db is None:
            return None
        if cause := damage_in(db):
            raise damaged(os.path.join(folder, FILE_NAME), cause)
        sql = "SELECT count(*) FROM verdicts WHERE kind IN (?, ?)"
        return int(db.execute(sql, (INVALIDATE, RESTORE)).fetchone()[0])


class Verdicts:
    """This clone's verdicts, read for just the decisions that are asked about."""

    def __init__(self, folder: str, wait: float) -> None:
        self._folder, self._wait = folder, wait
        with reading(folder, wait) as db:
            rows = db.execute("SELECT DISTINCT decision FROM verdicts") if db else ()
            self.decisions: set[str] = {decision for (decision,) in rows}

    def renames(self) -> list[tuple[str, str]]:
        """Each id that a decision file had had, with the one under which it was given a verdict."""
        sql = "SELECT decision, about FROM verdicts WHERE kind = ?"
        with reading(self._folder, self._wait) as db:
            return db.execute(sql, (RENAME,)).fetchall() if db else []

    def about(self, ids: set[str], renamed: Mapping[str, str]) -> dict[str, list[Verdict]]:
        """Each decision's verdicts and the notes on them, the oldest first.

        `renamed` has the ids that a verdict may have been given under, each with today's.
        """
        found: dict[str, list[Verdict]] = {}
        wanted = (ids & self.decisions) | {old for old, new in renamed.items() if new in ids}
        if not wanted:
            return found
        sql = (
            "SELECT decision, kind, reason, author, date, seen, accepted, uid, about FROM verdicts "
            "WHERE decision IN (SELECT value FROM json_each(?)) AND kind != ? ORDER BY id"
        )
        with reading(self._folder, self._wait) as db:
            rows = db.execute(sql, (json.dumps([*wanted]), RENAME)) if db else ()
            for *plain, seen, accepted, uid, about in rows:
                try:  # SQLite keeps no checksums, so it does not notice damage inside a value
                    if plain[1] not in KINDS:
                        raise ValueError(plain[1])
                    events = tuple(Ruling(**event) for event in json.loads(seen))
                    files = tuple(
                        (f["path"], f["baseline"], f["blob"]) for f in json.loads(accepted)
                    )
                except (ValueError, KeyError, TypeError):
                    path = os.path.join(self._folder, FILE_NAME)
                    raise damaged(path, f"a verdict on {plain[0]} cannot be read") from None
                verdict = Verdict._make((*plain, events, files, uid, about))
                found.setdefault(renamed.get(plain[0], plain[0]), []).append(verdict)
        return found
