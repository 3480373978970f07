"""All that one copy of the store holds, to compare or join with another.

Nothing is ever taken out of a store: to undo a verdict adds a row. The one change that a row may
see is that a suggestion is dismissed. So a row that a copy lacks is one that it lost or missed.
"""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.model.rulings import INVALIDATE, RESTORE
from neuro_decisions.store.local.file_format import (
    BACKUP_NAME,
    FILE_NAME,
    WAIT,
    DamagedStore,
    stored_version,
    unpacked,
)
from neuro_decisions.store.local.rows import Row
from neuro_decisions.store.sql import (
    Connection,
    SqliteError,
    damage_in,
    is_busy,
    is_unwritable,
    open_database,
)

Holdings = dict[str, dict[str, Row]]  # by table, and then by key, the oldest first
# Each table's key, and the column that only orders it.
_TABLES = {
    "verdicts": ("uid", "id"),
    "journal": ("id", "number"),
    "journal_changes": ("uid", "number"),
    "suggestions": ("uid", "number"),
    "approvals": ("uid", "number"),
}


class StoreCopy(NamedTuple):
    path: str
    exists: bool
    held: Holdings  # of a damaged file, what can still be read
    damage: str | None = None


@contextlib.contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except DamagedStore as error:
        faults.append(error.cause)
    except SqliteError as error:
        if is_busy(error) or is_unwritable(error):
            raise
        faults.append(str(error))


def _read_table(db: Connection, table: str, rows: dict[str, Row], faults: list[str]) -> None:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
        return  # an earlier format
    key, order = _TABLES[table]
    cursor = db.execute(f"SELECT * FROM {table} ORDER BY {order}")
    columns = [column for column, *_ in cursor.description]
    for values in cursor:
        # Without its nulls, a row is the same before and after a migration adds a column.
        row = {c: v for c, v in zip(columns, values, strict=True) if c != order and v is not None}
        parts = (row.get(column, "") for column in ("kind", "seen", "accepted"))
        if key not in row or (table == "verdicts" and not unpacked(*parts)):
            faults.append(f"a row of its {table} cannot be read")
        else:
            rows[row[key]] = row


def read_copy(path: str) -> StoreCopy:
    """Checks all of the file. Raises if it is from a newer version, or out of reach."""
    held: Holdings = {table: {} for table in _TABLES}
    if not os.path.exists(path):
        return StoreCopy(path, False, held)
    faults: list[str] = []
    with contextlib.closing(open_database(path, timeout=WAIT)) as db:
        with _noting(faults):
            db.execute("BEGIN")
            stored_version(db, path)
            faults += filter(None, [damage_in(db)])
        for table, rows in held.items():
            with _noting(faults):
                _read_table(db, table, rows, faults)
    return StoreCopy(path, True, held, faults[0] if faults else None)


def both_copies(folder: str) -> tuple[StoreCopy, StoreCopy]:
    """The store and its backup."""
    # The backup first: a write in between must not make it look as if the store had lost a row.
    backup = read_copy(os.path.join(folder, BACKUP_NAME))
    return read_copy(os.path.join(folder, FILE_NAME)), backup


def _covers(row: Row | None, other: Row) -> bool:
    return row in (other, other | {"dismissed": 1})


def lacking(held: Holdings, wanted: Holdings) -> Holdings:
    """The rows of `wanted` that `held` has not, or has otherwise. Empty if there are none."""
    found = {
        table: {key: row for key, row in rows.items() if not _covers(held[table].get(key), row)}
        for table, rows in wanted.items()
    }
    return {table: rows for table, rows in found.items() if rows}


def joined(first: Holdings, later: Holdings) -> Holdings:
    """Where the two disagree about a row, `first` is believed."""
    both = {table: dict(rows) for table, rows in first.items()}
    for table, rows in later.items():
        for key, row in rows.items():
            if key not in both[table] or _covers(row, both[table][key]):
                both[table][key] = row
    return both


def in_words(held: Holdings) -> str:
    """Such as "2 verdicts, 1 journal entry". Empty for nothing."""
    counts = {table: len(held.get(table, ())) for table in _TABLES}
    given = sum(row["kind"] in (INVALIDATE, RESTORE) for row in held.get("verdicts", {}).values())
    named = (
        (given, "verdict", "verdicts"),
        (counts["verdicts"] - given, "note on a verdict", "notes on verdicts"),
        (counts["suggestions"], "suggestion", "suggestions"),
        (counts["approvals"], "approval", "approvals"),
        (counts["journal"], "journal entry", "journal entries"),
        (counts["journal_changes"], "change to an entry", "changes to entries"),
    )
    return ", ".join(f"{n:,} {one if n == 1 else many}" for n, one, many in named if n)
