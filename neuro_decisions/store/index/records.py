"""Writing and reading records, with the keys and search text that find them."""

from __future__ import annotations

import json

from neuro_decisions.model.identity import bare_reference, is_id_prefix
from neuro_decisions.model.statements import Record
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index import schema
from neuro_decisions.store.sql import each

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Sequence

    from neuro_decisions.model.statements import Reference


class Contribution(NamedTuple):
    """What one commit, or one decision file, says."""

    owner: str
    level: int  # for ranking new over old: seconds since 1970
    records: Sequence[Record]
    references: Sequence[Reference] = ()
    warnings: Sequence[str] = ()
    breadth: int = 0  # how many files it changed


def add_entries(db: sqlite3.Connection, entries: Sequence[Contribution]) -> None:
    from neuro_decisions.model.keys import record_keys
    from neuro_decisions.store.index.fulltext import search_columns

    first = db.execute("SELECT coalesce(max(number), 0) + 1 FROM records").fetchone()[0]
    numbered = list(enumerate(((e, record) for e in entries for record in e.records), first))
    db.executemany(
        "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (n, r.id, e.owner, r.section, e.level, e.breadth, json.dumps(r))
            for n, (e, r) in numbered
        ),
    )
    db.executemany(
        "INSERT INTO keys VALUES (?, ?, ?)",
        ((key, n, kind) for n, (_, r) in numbered for key, kind in record_keys(r).items()),
    )
    db.executemany(
        "INSERT INTO search (rowid, rationale, subjects, rest) VALUES (?, ?, ?, ?)",
        ((n, *search_columns(r)) for n, (_, r) in numbered),
    )
    db.executemany(
        "INSERT INTO aliases VALUES (?, ?, ?)",
        ((bare_reference(alias), r.id, e.owner) for _, (e, r) in numbered for alias in r.aliases),
    )
    db.executemany(
        "INSERT INTO areas VALUES (?, ?, ?)",
        ((e.owner, r.id, glob) for _, (e, r) in numbered for glob in r.areas),
    )
    db.executemany(
        "INSERT INTO refs VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0)",
        (
            (e.owner, r.section, r.type, r.target, bare_reference(r.target), r.holder, r.reason)
            for e in entries
            for r in e.references
        ),
    )
    db.executemany(
        "INSERT INTO warnings VALUES (?, ?)", ((e.owner, w) for e in entries for w in e.warnings)
    )


def remove_owners(db: sqlite3.Connection, owners: Sequence[str]) -> bool:
    """Forgets all that these commits or files said. Returns whether that was anything."""
    before = db.total_changes
    numbers = [n for (n,) in each(db, "SELECT number FROM records WHERE owner IN (*)", owners)]
    list(each(db, "DELETE FROM keys WHERE record IN (*)", numbers))
    list(each(db, "DELETE FROM search WHERE rowid IN (*)", numbers))
    for table in schema.OWNED:
        list(each(db, f"DELETE FROM {table} WHERE owner IN (*)", owners))
    return db.total_changes != before


def read_records(db: sqlite3.Connection, ids: Iterable[str]) -> dict[str, list[tuple[str, Record]]]:
    """The owner and record of each statement of these decisions."""
    found: dict[str, list[tuple[str, Record]]] = {}
    sql = "SELECT owner, body FROM records WHERE decision IN (*) ORDER BY number"
    for owner, body in each(db, sql, ids):
        fields = [tuple(field) if type(field) is list else field for field in json.loads(body)]
        record = Record._make(fields)
        if record.details:
            record = record._replace(details=tuple((key, value) for key, value in record.details))
        found.setdefault(record.id, []).append((owner, record))
    return found


def decisions_named(db: sqlite3.Connection, bare: str) -> list[str]:
    """Every decision that an id, a prefix of one or an alias could mean."""
    found = {d for (d,) in db.execute("SELECT decision FROM aliases WHERE alias = ?", (bare,))}
    if is_id_prefix(bare):
        sql = "SELECT decision FROM records WHERE decision BETWEEN ?1 AND ?1 || 'z'"
        found.update(decision for (decision,) in db.execute(sql, (bare,)))
    return sorted(found)


def resolve_references(db: sqlite3.Connection) -> None:
    """Call this once records have come or gone: any of them may change what a reference names."""
    rows = db.execute("SELECT rowid, bare, resolved, matches FROM refs").fetchall()
    for row, bare, *before in rows:
        named = decisions_named(db, bare)
        now = [named[0] if len(named) == 1 else None, len(named)]
        if now != before:
            db.execute("UPDATE refs SET resolved = ?, matches = ? WHERE rowid = ?", (*now, row))
