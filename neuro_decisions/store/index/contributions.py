"""Writing what a commit or a decision file says, with the keys and search text that find it."""

import json
from collections.abc import Iterable, Sequence

from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.keys import record_keys, subject_keys
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.model.statements import (
    CHORE,
    DELIBERATE,
    NAME,
    ROUTINE,
    WORD,
    Record,
    Reference,
)
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index import schema
from neuro_decisions.store.index.records import decisions_named
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import Connection, column, each, insert

_OF_FILES = f"owner >= '{FILE_OWNER}' AND owner < '{FILE_OWNER}z'"


class Contribution(NamedTuple):
    """What one commit, or one decision file, says."""

    owner: str
    level: int  # for ranking new over old: seconds since 1970
    records: Sequence[Record]
    references: Sequence[Reference] = ()
    warnings: Sequence[str] = ()
    breadth: int = 0  # how many files it changed


def _contents(record: Record) -> tuple[int, bool, str, str]:
    intent = CHORE if record.chore else ROUTINE if record.source == "lore" else DELIBERATE
    subjects = json.dumps(record.stated + record.mentioned)
    return intent, bool(record.rejected), subjects, json.dumps(record)


def _guarded(record: Record) -> set[tuple[str | None, str | None]]:
    own = (record.areas or ("**",)) if record.path else ()
    globs = {glob for guard in record.guards for glob in guard.globs or own}
    places: set[tuple[str | None, str | None]] = {(g, literal_prefix(g)) for g in globs}
    return places | {(None, None)} if not all(g.globs for g in record.guards) else places


def _add_citations(db: Connection, files: Sequence[tuple[int, str, Record]]) -> None:
    from neuro_decisions.adr.cited_terms import cited_terms

    terms = [(n, owner, r.id, *term) for n, owner, r in files for term in cited_terms(r)]
    insert(db, "citations", (term[1:] for term in terms))
    names = ((n, name) for n, _, _, kind, name in terms if kind == NAME)
    insert(db, "keys", ((k, n, WORD) for n, name in names for k in subject_keys(name)), "OR IGNORE")
    insert(db, "origins", ((owner, r.made_from, None) for _, owner, r in files if r.made_from))


def add_contributions(db: Connection, entries: Sequence[Contribution]) -> None:
    from neuro_decisions.store.index.fulltext import search_columns

    first = db.execute("SELECT coalesce(max(number), 0) + 1 FROM records").fetchone()[0]
    stated = [(entry, record) for entry in entries for record in entry.records]
    rows = [(n, e, r) for n, (e, r) in enumerate(stated, first)]
    records = ((n, r.id, e.owner, r.section, e.level, e.breadth, *_contents(r)) for n, e, r in rows)
    insert(db, "records", records)
    insert(db, "keys", ((k, n, kind) for n, _, r in rows for k, kind in record_keys(r).items()))
    texts = ((n, *search_columns(r)) for n, _, r in rows)
    insert(db, "search (rowid, rationale, subjects, rejected, rest, context)", texts)
    aliases = ((bare_reference(a), r.id, e.owner, r.section) for e, r in stated for a in r.aliases)
    insert(db, "aliases", aliases)
    insert(db, "areas", ((e.owner, r.id, glob) for e, r in stated for glob in r.areas))
    guards = ((e.owner, r.id, *place) for e, r in stated if r.guards for place in _guarded(r))
    insert(db, "guards", guards)
    if files := [(n, e.owner, r) for n, e, r in rows if r.path]:
        _add_citations(db, files)
    references = (
        (e.owner, r.section, r.type, r.target, bare_reference(r.target), r.holder, r.reason)
        for e in entries
        for r in e.references
    )
    insert(db, "refs (owner, section, type, target, bare, holder, reason)", references)
    insert(db, "warnings", ((e.owner, warning) for e in entries for warning in e.warnings))


def remove_owners(db: Connection, owners: Sequence[str]) -> bool:
    """Forgets all that these commits or files said. Returns whether that was anything."""
    before = db.total_changes
    if owners and db.execute("SELECT 1 FROM anchors LIMIT 1").fetchone():
        from neuro_decisions.store.index.anchors import remove_anchored

        remove_anchored(db, owners)
    numbers = column(each(db, "SELECT number FROM records WHERE owner IN (*)", owners))
    list(each(db, "DELETE FROM keys WHERE record IN (*)", numbers))
    list(each(db, "DELETE FROM search WHERE rowid IN (*)", numbers))
    for table in schema.OWNED:
        list(each(db, f"DELETE FROM {table} WHERE owner IN (*)", owners))
    return db.total_changes != before


def resolve_references(db: Connection) -> None:
    """Call this once records have come or gone: any of them may change what a reference names."""
    rows = db.execute("SELECT rowid, bare, resolved, matches FROM refs").fetchall()
    for row, bare, *before in rows:
        named = decisions_named(db, bare)
        now = [named[0] if len(named) == 1 else None, len(named)]
        if now != before:
            db.execute("UPDATE refs SET resolved = ?, matches = ? WHERE rowid = ?", (*now, row))


def replace_folder_warnings(db: Connection, warnings: Iterable[str]) -> None:
    """Those about decision files that belong to no one file."""
    db.execute("DELETE FROM warnings WHERE owner = ?", (FILE_OWNER,))
    insert(db, "warnings", ((FILE_OWNER, text) for text in warnings))


def replace_file_aliases(db: Connection, aliases: Iterable[tuple[str, str]]) -> None:
    """Each is a name, and the decision file that answers to it."""
    db.execute(f"DELETE FROM aliases WHERE {_OF_FILES}")
    rows = ((alias, decision, FILE_OWNER + decision) for alias, decision in aliases)
    insert(db, "aliases (alias, decision, owner)", rows)


def redirect_reference(db: Connection, number: int, bare: str) -> None:
    db.execute("UPDATE refs SET bare = ? WHERE rowid = ?", (bare, number))
