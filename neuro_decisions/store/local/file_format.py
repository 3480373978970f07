"""What makes a file a status store, and what is said of one that is not."""

import contextlib
import json
import os
from collections.abc import Iterator

from neuro_decisions.errors import StoreError
from neuro_decisions.model.rulings import KINDS, Ruling
from neuro_decisions.store.sql import Connection

FILE_NAME = "status.db"
BACKUP_NAME = "status.db.backup"
APPLICATION_ID = 0x6E444543  # "nDEC"
VERSION = 2  # the number of migrations in migrations.py
WAIT = 30  # seconds, for another writer
FIX = "neuro-decisions doctor --fix"


class DamagedStore(StoreError):
    def __init__(self, path: str, cause: object) -> None:
        self.cause = str(cause)
        backup = os.path.join(os.path.dirname(path), BACKUP_NAME)
        outcome = f"restores it from {backup}" if os.path.exists(backup) else "saves what it can"
        super().__init__(f"{path} is damaged ({cause}) and was left as it is.\n`{FIX}` {outcome}.")


def stored_version(db: Connection, path: str) -> int:
    """Raises unless this is a status store that we can read."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    # The file only ever appears whole, so an empty one has been cut short.
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise DamagedStore(path, "it is empty, or another program's")
    if version > VERSION:
        raise StoreError(
            f"{path} was written by a newer version (format {version}; this one reads {VERSION}). "
            "Upgrade neuro-decisions; nothing was changed."
        )
    return version


def unpacked(
    kind: str, seen: str, accepted: str
) -> tuple[tuple[Ruling, ...], tuple[tuple[str, str, str], ...]] | None:
    """A verdict's lists, or None. SQLite keeps no checksums, so it misses damage inside a value."""
    try:
        events = tuple(Ruling(**event) for event in json.loads(seen))
        files = tuple((f["path"], f["baseline"], f["blob"]) for f in json.loads(accepted))
    except (ValueError, KeyError, TypeError):
        return None
    return (events, files) if kind in KINDS else None


def _remove(*paths: str) -> None:
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            os.remove(path)


@contextlib.contextmanager
def drafted(path: str) -> Iterator[str]:
    """A name to build a database under. It takes the place of `path` when the block ends."""
    draft = f"{path}.new"
    _remove(draft, f"{draft}-journal")  # which a killed writer left
    try:
        yield draft
        _remove(f"{path}-journal")  # SQLite would play it back into the new file
        os.replace(draft, path)
    finally:
        _remove(draft, f"{draft}-journal")
