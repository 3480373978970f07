"""The links and verdicts that commits and decision files state."""

from collections.abc import Iterable

from neuro_decisions.model.decision import LINK_TYPES
from neuro_decisions.model.statements import (
    INVALIDATES,
    REAFFIRMS,
    SUPERSEDES,
    TAKES_BACK,
    VERDICT_TYPES,
    Reference,
)
from neuro_decisions.store.index.schema import REVERTED_BY
from neuro_decisions.store.sql import Connection, column, each

# The owner, holder, type and target as written; the decision that it names, and how many it could.
LinkRow = tuple[str, str | None, str, str, str | None, int]

_STANDING = (
    "SELECT owner, holder, type, target, resolved, matches FROM refs said "
    f"WHERE {REVERTED_BY} IS NULL"
)
_LINKS = f"{_STANDING} AND type IN {(*LINK_TYPES, 'superseded_by')}"


def all_links(db: Connection) -> list[LinkRow]:
    """A reverted commit states none."""
    return db.execute(_LINKS).fetchall()


def links_from(db: Connection, ids: Iterable[str]) -> list[LinkRow]:
    return list(each(db, f"{_LINKS} AND holder IN (*)", ids))


def links_to(db: Connection, ids: Iterable[str]) -> list[LinkRow]:
    return list(each(db, f"{_LINKS} AND resolved IN (*)", ids))


def links_in(db: Connection, commits: Iterable[str]) -> list[LinkRow]:
    return list(each(db, f"{_LINKS} AND owner IN (*)", commits))


def unresolved(db: Connection) -> list[LinkRow]:
    """The links and verdicts that name no decision, or several."""
    return db.execute(f"{_STANDING} AND resolved IS NULL ORDER BY rowid").fetchall()


def verdicts_on(db: Connection, ids: Iterable[str]) -> list[tuple[str, str, str, int, str, str]]:
    """The decision, type, owner, section, holder and reason of each that is not reverted."""
    sql = (
        "SELECT resolved, type, owner, section, holder, reason FROM refs said "
        f"WHERE resolved IN (*) AND type IN {(*VERDICT_TYPES, TAKES_BACK)} "
        f"AND {REVERTED_BY} IS NULL ORDER BY section, rowid"
    )
    return list(each(db, sql, ids))


def held_by(db: Connection, ids: Iterable[str]) -> list[tuple[str, str, str, str]]:
    """The holder, owner, type and far end of each link, in the order written, reverted or not."""
    sql = (
        "SELECT holder, owner, type, coalesce(resolved, target) FROM refs WHERE holder IN (*) "
        f"AND type NOT IN {INVALIDATES, REAFFIRMS, TAKES_BACK} ORDER BY rowid"
    )
    return list(each(db, sql, ids))


def naming(db: Connection, ids: Iterable[str]) -> list[tuple[str, str, str]]:
    """The owner, type and written target of all that names these decisions, reverted or not."""
    return list(each(db, "SELECT owner, type, target FROM refs WHERE resolved IN (*)", ids))


def written_about(db: Connection, names: Iterable[str]) -> list[tuple[str, Reference, bool]]:
    """Each verdict on these names, whatever they mean: its owner, and whether it is reverted."""
    sql = (
        f"SELECT owner, {REVERTED_BY}, type, target, holder, reason FROM refs said "
        f"WHERE bare IN (*) AND type IN {(*VERDICT_TYPES, TAKES_BACK)} ORDER BY section, rowid"
    )
    return [(owner, Reference(*said), bool(by)) for owner, by, *said in each(db, sql, names)]


def any_verdict_in(db: Connection, commits: Iterable[str]) -> bool:
    sql = f"SELECT 1 FROM refs WHERE owner IN (*) AND type IN {(*VERDICT_TYPES, TAKES_BACK)}"
    return any(each(db, sql, commits))


def would_retire(db: Connection, bare: str) -> bool:
    """Whether history would retire a decision with this name, if there came to be one."""
    sql = "SELECT 1 FROM refs WHERE bare = ? AND matches = 0 AND type IN (?, ?)"
    return bool(db.execute(sql, (bare, SUPERSEDES, INVALIDATES)).fetchone())


def cited_sources(db: Connection) -> set[str]:
    return set(column(db.execute("SELECT target FROM refs WHERE type = 'derives_from'")))
