"""Reading records: each is one statement of a decision, by a commit or a decision file."""

import json
from collections.abc import Collection, Iterable

from neuro_decisions.model.decision import Guard
from neuro_decisions.model.identity import FORMERLY, is_id_prefix
from neuro_decisions.model.statements import Record
from neuro_decisions.store.index.schema import FILE_OWNER, REVERTED_BY
from neuro_decisions.store.sql import Connection, column, each


def read_records(db: Connection, ids: Iterable[str]) -> dict[str, list[tuple[str, Record]]]:
    """The owner and record of each statement of these decisions."""
    found: dict[str, list[tuple[str, Record]]] = {}
    sql = "SELECT owner, body FROM records WHERE decision IN (*) ORDER BY number"
    for owner, body in each(db, sql, ids):
        fields = [tuple(field) if type(field) is list else field for field in json.loads(body)]
        record = Record._make(fields)
        if record.details:
            record = record._replace(details=tuple((key, value) for key, value in record.details))
        if record.guards:
            guards = (Guard(kind, pattern, tuple(globs)) for kind, pattern, globs in record.guards)
            record = record._replace(guards=tuple(guards))
        found.setdefault(record.id, []).append((owner, record))
    return found


def decisions_named(db: Connection, bare: str) -> list[str]:
    """Every decision that an id, a prefix of one or an alias could mean."""
    found = {d for (d,) in db.execute("SELECT decision FROM aliases WHERE alias = ?", (bare,))}
    if is_id_prefix(bare):
        sql = "SELECT decision FROM records WHERE decision BETWEEN ?1 AND ?1 || 'z'"
        found.update(decision for (decision,) in db.execute(sql, (bare,)))
        found = found or {now for _, now in _former(db, bare)}
    return sorted(found)


def all_aliases(db: Connection) -> list[tuple[str, str]]:
    """Each with the decision that answers to it. A former id is one."""
    rows = db.execute("SELECT alias, decision FROM aliases")
    return [(alias.removeprefix(FORMERLY), decision) for alias, decision in rows]


def _former(db: Connection, prefix: str) -> list[tuple[str, str]]:
    sql = "SELECT alias, decision FROM aliases WHERE alias BETWEEN ?1 AND ?1 || 'z'"
    rows = db.execute(sql, (FORMERLY + prefix,))
    return [(alias.removeprefix(FORMERLY), decision) for alias, decision in rows]


def corrected(db: Connection, ids: Collection[str]) -> dict[str, str]:
    """Those of these ids that a corrected reading has changed, each with what it is now."""
    found = {old: now for old, now in _former(db, "") if old in ids} if ids else {}
    return {old: found[old] for old in found.keys() - present(db, found)}


def places(db: Connection, ids: Iterable[str]) -> list[tuple[str, str, int, str | None]]:
    """Each statement of these decisions: the id, its owner and section, and what reverted it."""
    sql = f"SELECT decision, owner, section, {REVERTED_BY} FROM records said WHERE decision IN (*)"
    return list(each(db, sql, ids))


def count_records(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM records").fetchone()[0])


def all_ids(db: Connection) -> list[str]:
    """The newest first."""
    sql = "SELECT decision FROM records GROUP BY decision ORDER BY max(level) DESC, decision"
    return column(db.execute(sql))


def ids_starting(db: Connection, prefix: str, most: int, *, files_only: bool) -> list[str]:
    """The newest first."""
    sql = (
        "SELECT decision FROM records WHERE decision BETWEEN ?1 AND ?1 || 'z' AND owner LIKE ?2 "
        "GROUP BY decision ORDER BY max(level) DESC, decision LIMIT ?3"
    )
    return column(db.execute(sql, (prefix, f"{FILE_OWNER}%" if files_only else "%", most)))


def present(db: Connection, ids: Iterable[str]) -> set[str]:
    return set(column(each(db, "SELECT decision FROM records WHERE decision IN (*)", ids)))


def stated_by(db: Connection, owners: Iterable[str]) -> set[str]:
    return set(column(each(db, "SELECT decision FROM records WHERE owner IN (*)", owners)))


def stated_by_prefix(db: Connection, prefix: str) -> list[str]:
    sql = "SELECT decision FROM records WHERE owner BETWEEN ?1 AND ?1 || 'z'"
    return column(db.execute(sql, (prefix,)))


def file_decisions(db: Connection) -> set[str]:
    return set(stated_by_prefix(db, FILE_OWNER))


def in_stated_order(db: Connection) -> list[tuple[str, str]]:
    """Each owner with each of its decisions."""
    return db.execute("SELECT owner, decision FROM records ORDER BY number").fetchall()


def opens_with_a_record(db: Connection, commit: str) -> bool:
    sql = "SELECT 1 FROM records WHERE owner = ? AND section = 0"
    return bool(db.execute(sql, (commit,)).fetchone())


def newest_among(db: Connection, ids: Iterable[str], most: int) -> list[str]:
    sql = f"SELECT decision FROM records WHERE decision IN (*) ORDER BY level DESC LIMIT {most}"
    return column(each(db, sql, ids))


def subjects_starting(db: Connection, prefix: str) -> list[tuple[str, str]]:
    """Each decision, with each such subject."""
    sql = "SELECT decision, value FROM records, json_each(subjects) WHERE instr(value, ?) = 1"
    return db.execute(sql, (prefix,)).fetchall()


def adr_numbers(db: Connection) -> dict[str, str]:
    """For each decision file whose number no other has, its name as `ADR-7`."""
    sql = (
        "SELECT decision, upper(alias) FROM aliases WHERE alias GLOB 'adr-[0-9]*' "
        "AND alias NOT GLOB 'adr-*[^0-9]*' GROUP BY alias HAVING count(DISTINCT decision) = 1"
    )
    return dict(db.execute(sql))


def areas(db: Connection, *, rejecting: bool = False) -> list[tuple[str, str, int]]:
    """Each decision file, or each that turns an option down, with each glob and its level."""
    sql = "SELECT areas.decision, glob, level FROM areas JOIN records USING (owner)"
    return db.execute(f"{sql} WHERE rejects >= ?", (rejecting,)).fetchall()


def any_of_commits(db: Connection) -> bool:
    return bool(
        db.execute(f"SELECT 1 FROM records WHERE owner NOT LIKE '{FILE_OWNER}%'").fetchone()
    )


def has_citations(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM citations").fetchone())


def with_guards(db: Connection) -> list[str]:
    """In any of their statements."""
    return column(db.execute("SELECT DISTINCT decision FROM guards ORDER BY decision"))


def unread(db: Connection, *, files_only: bool = False) -> list[str]:
    """What was skipped or cut, and where."""
    return [
        text if owner.startswith(FILE_OWNER) else f"commit {owner[:7]}: {text}"
        for owner, text in db.execute("SELECT owner, text FROM warnings ORDER BY rowid")
        if owner.startswith(FILE_OWNER) or not files_only
    ]
