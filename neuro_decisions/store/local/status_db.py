"""Reading status.db: the verdicts and the journal, which nothing else can reproduce."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3

from neuro_decisions.errors import Busy, StoreError
from neuro_decisions.model.rulings import INVALIDATE, RESTORE, Ruling, Verdict
from neuro_decisions.store.sql import is_busy, is_damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FILE_NAME = "status.db"
BACKUP_NAME = "status.db.backup"
APPLICATION_ID = 0x6E444543  # "nDEC"
VERSION = 1  # the number of migrations in status_schema.py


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
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise damaged(path, error) from None
        if is_busy(error):
            raise Busy(f"another process is holding {path}; try again") from None
        raise StoreError(f"cannot use {path} ({error}); nothing was changed") from None


def stored_version(db: sqlite3.Connection, path: str) -> int:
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
def reading(folder: str, wait: float = 10) -> Iterator[sqlite3.Connection | None]:
    """A plain connection to the store, or None while nothing has been stored."""
    path = os.path.join(folder, FILE_NAME)
    if not os.path.exists(path):
        yield None
        return
    with explained(path), contextlib.closing(sqlite3.connect(path, timeout=wait)) as db:
        if stored_version(db, path) < VERSION:
            from neuro_decisions.store.local.writes import writing

            with writing(folder):
                pass
        yield db


class Verdicts:
    """This clone's verdicts, read for just the decisions that are asked about."""

    def __init__(self, folder: str, wait: float) -> None:
        self._folder, self._wait = folder, wait
        with reading(folder, wait) as db:
            rows = db.execute("SELECT DISTINCT decision FROM verdicts") if db else ()
            self.decisions: set[str] = {decision for (decision,) in rows}

    def about(self, ids: set[str]) -> dict[str, list[Verdict]]:
        """Each decision's verdicts, the oldest first."""
        found: dict[str, list[Verdict]] = {}
        wanted = ids & self.decisions
        if not wanted:
            return found
        sql = (
            "SELECT decision, kind, reason, author, date, seen, accepted FROM verdicts "
            "WHERE decision IN (SELECT value FROM json_each(?)) ORDER BY id"
        )
        with reading(self._folder, self._wait) as db:
            for *plain, seen, accepted in db.execute(sql, (json.dumps([*wanted]),)) if db else ():
                try:  # SQLite keeps no checksums, so it does not notice damage inside a value
                    if plain[1] not in (INVALIDATE, RESTORE):
                        raise ValueError(plain[1])
                    events = tuple(Ruling(**event) for event in json.loads(seen))
                    files = tuple(
                        (f["path"], f["baseline"], f["blob"]) for f in json.loads(accepted)
                    )
                except (ValueError, KeyError, TypeError):
                    path = os.path.join(self._folder, FILE_NAME)
                    raise damaged(path, f"a verdict on {plain[0]} cannot be read") from None
                found.setdefault(plain[0], []).append(Verdict._make((*plain, events, files)))
        return found
