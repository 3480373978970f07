"""The backup of status.db. It is never replaced by less than it holds."""

import contextlib
import itertools
import os

from neuro_decisions.store.local.file_format import APPLICATION_ID, WAIT, drafted
from neuro_decisions.store.local.holdings import Holdings, StoreCopy, both_copies, joined, lacking
from neuro_decisions.store.local.writer import Writer
from neuro_decisions.store.sql import open_database


def _set_aside(path: str) -> str:
    """Gives the file a second name, so that there is no instant without it."""
    names = (f"{path}.saved-{number}" for number in itertools.count(1))
    aside = next(name for name in names if not os.path.lexists(name))
    try:
        os.link(path, aside)
    except OSError:  # a file system without links
        os.rename(path, aside)
    return aside


def _rewrite(copy: StoreCopy, held: Holdings) -> list[str]:
    """Makes it hold these. Returns where the old file is kept, if it may have had anything else."""
    with (
        drafted(copy.path) as draft,
        contextlib.closing(open_database(draft, isolation_level=None)) as db,
    ):
        db.execute("BEGIN")
        Writer(db, APPLICATION_ID).add_rows(held)
        db.execute("COMMIT")
        return [_set_aside(copy.path)] if copy.damage or lacking(held, copy.held) else []


def _everything(store: StoreCopy, backup: StoreCopy) -> Holdings:
    if not store.damage and not lacking(store.held, backup.held):
        return store.held
    if backup.damage and not store.damage:
        return {table: rows | store.held[table] for table, rows in backup.held.items()}
    # What only the store has was written after the two parted, and so comes last.
    return joined(backup.held, store.held)


def back_up(folder: str) -> list[str]:
    """Call it with the store's lock held. Returns the files that were set aside."""
    store, backup = both_copies(folder)
    if backup.damage or store.damage or lacking(store.held, backup.held):
        return _rewrite(backup, _everything(store, backup))
    with (
        drafted(backup.path) as draft,
        contextlib.closing(open_database(store.path, timeout=WAIT)) as db,
        contextlib.closing(open_database(draft)) as copy,
    ):
        db.backup(copy)
    written = os.stat(store.path)
    os.utime(backup.path, ns=(written.st_atime_ns, written.st_mtime_ns))  # spares comparing them
    return []


def restore(store: StoreCopy, backup: StoreCopy) -> list[str]:
    """Gives the store all that can be read from either. Otherwise as `back_up`."""
    return _rewrite(store, _everything(store, backup))
