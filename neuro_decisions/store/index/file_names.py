"""The names by which decision files are referred to."""

from collections.abc import Collection, Iterable

from neuro_decisions.model.statements import SUPERSEDES
from neuro_decisions.store.index.records import present
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import Connection, each


def references(db: Connection) -> list[tuple[int, str, str, str, str]]:
    """The number, owner, holder and target of each link and verdict, and what that is read as."""
    return db.execute("SELECT rowid, owner, holder, target, bare FROM refs").fetchall()


def any_link_in_doubt(db: Connection) -> bool:
    """Whether a rename could change what some link or trailer names."""
    sql = (
        "SELECT 1 FROM refs WHERE CASE matches WHEN 0 "
        "THEN bare GLOB 'adr*' OR bare GLOB '*.m[da]*' OR bare GLOB '[0-9a-f][0-9a-f][0-9a-f]*' "
        "OR bare GLOB '*.rst' OR bare GLOB '*.a*doc' OR (type = ?2 AND owner LIKE ?1 || '%') "
        "ELSE owner NOT LIKE ?1 || '%' AND (matches > 1 OR "
        "EXISTS (SELECT 1 FROM records WHERE records.owner = ?1 || resolved)) END"
    )
    return bool(db.execute(sql, (FILE_OWNER, SUPERSEDES)).fetchone())


def any_verdict_in_doubt(db: Connection, judged: Collection[str]) -> bool:
    """Whether one of these ids could be a renamed file's, or what was overruled be said in one."""
    sql = (
        "SELECT 1 FROM refs WHERE resolved IN (*) "
        f"AND type = '{SUPERSEDES}' AND owner LIKE '{FILE_OWNER}%'"
    )
    return len(present(db, judged)) < len(judged) or any(each(db, sql, judged))


def renamed(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    """Those of these ids that one decision file has outgrown, each with the id that it has now."""
    sql = (
        "SELECT alias, decision FROM aliases WHERE alias IN (*) "
        f"AND owner LIKE '{FILE_OWNER}%' GROUP BY alias HAVING count(DISTINCT decision) = 1"
    )
    return dict(each(db, sql, ids))
