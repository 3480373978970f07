"""Writing status.db: each write is one transaction, and leaves a backup beside it."""

import contextlib
import json
import os
import sqlite3
import uuid
from collections.abc import Iterator

from sqlite_utils import Database

from neuro_decisions.model.rulings import Verdict
from neuro_decisions.store.index.database import exclusive
from neuro_decisions.store.local import status_db
from neuro_decisions.store.local.migrations import MIGRATIONS

_WAIT = 30


@contextlib.contextmanager
def _transaction(path: str, *, new: bool) -> Iterator[Database]:
    with contextlib.closing(sqlite3.connect(path, timeout=_WAIT, isolation_level=None)) as raw:
        db = Database(raw, execute_plugins=False)
        raw.execute("BEGIN IMMEDIATE")
        version = 0 if new else status_db.stored_version(raw, path)
        # SQLite would write around damage in the pages that this transaction does not touch.
        if (finding := raw.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise status_db.damaged(path, finding.splitlines()[-1])
        for migration in MIGRATIONS[version:]:
            migration(db)
        raw.execute(f"PRAGMA application_id = {status_db.APPLICATION_ID}")
        raw.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        yield db
        raw.execute("COMMIT")


def _draft(path: str) -> str:
    """A name beside `path` to build a file under, cleared of what a killed writer left."""
    for leftover in (f"{path}.new", f"{path}.new-journal"):
        with contextlib.suppress(FileNotFoundError):
            os.remove(leftover)
    return f"{path}.new"


def _back_up(path: str, backup: str) -> None:
    draft = _draft(backup)
    with (
        contextlib.closing(sqlite3.connect(path, timeout=_WAIT)) as db,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        db.backup(copy)
    os.replace(draft, backup)


@contextlib.contextmanager
def writing(folder: str) -> Iterator[Database]:
    """The store at the current version, inside a transaction that commits when the block ends."""
    path = os.path.join(folder, status_db.FILE_NAME)
    os.makedirs(folder, exist_ok=True)
    with status_db.explained(path), exclusive(os.path.join(folder, "status.lock"), _WAIT):
        new = not os.path.exists(path)
        target = _draft(path) if new else path
        with _transaction(target, new=new) as db:
            yield db
        if new:
            os.replace(target, path)
        # The write is done. A disk too full for the copy must not make it look refused.
        with contextlib.suppress(OSError, sqlite3.OperationalError):
            _back_up(path, os.path.join(folder, status_db.BACKUP_NAME))


def add_verdict(db: Database, verdict: Verdict, uid: str | None = None) -> bool:
    """Appends a verdict, unless one with this `uid` is there already."""
    if uid and db.table("verdicts").count_where("uid = ?", [uid]):
        return False
    accepted = [dict(zip(("path", "baseline", "blob"), f, strict=True)) for f in verdict.accepted]
    db.table("verdicts").insert(
        verdict._asdict()
        | {
            "uid": uid or uuid.uuid4().hex,
            "seen": json.dumps([event._asdict() for event in verdict.seen]),
            "accepted": json.dumps(accepted),
        }
    )
    return True
