"""Each `Decided-in:`. What it speaks for is stored under the commit that it names, its anchor."""

from collections.abc import Iterable, Sequence

from neuro_decisions.model.statements import WHOLE_COMMIT
from neuro_decisions.store.sql import Connection, column, each, insert

# A commit and its section; the hash as written; the anchor, and the section that it is given there.
AnchorRow = tuple[str, int, str, str | None, int | None]

_PLACED = "owner = ? AND section = ?"


def add_anchors(db: Connection, rows: Iterable[AnchorRow]) -> None:
    insert(db, "anchors", rows)


def remove_anchored(db: Connection, commits: Sequence[str]) -> None:
    """Forgets what these commits said on behalf of earlier ones."""
    sql = "SELECT anchor, place FROM anchors WHERE anchor IS NOT NULL AND owner IN (*)"
    for anchor, section in set(each(db, sql, commits)):
        for table, number in (("keys", "record"), ("search", "rowid")):
            among = f"{number} IN (SELECT number FROM records WHERE {_PLACED})"
            db.execute(f"DELETE FROM {table} WHERE {among}", (anchor, section))
        for table in ("records", "aliases", "refs", "reverts"):
            db.execute(f"DELETE FROM {table} WHERE {_PLACED}", (anchor, section))
        left = "SELECT decision FROM records WHERE owner = ?1"
        for sql in (
            f"DELETE FROM changes WHERE owner = ?1 AND decision != '' AND decision NOT IN ({left})",
            f"DELETE FROM changes WHERE owner = ?1 AND NOT EXISTS ({left})",
            f"DELETE FROM unparsed WHERE owner = ?1 AND NOT EXISTS ({left})",
        ):
            db.execute(sql, (anchor,))


def pass_on_reverts(db: Connection) -> None:
    """A revert of a commit also undoes what that said on behalf of earlier ones."""
    db.execute(
        "INSERT INTO reverts SELECT reverts.owner, reverts.section, anchor, place "
        "FROM anchors JOIN reverts ON target = anchors.owner "
        f"WHERE anchor IS NOT NULL AND target_section IN ({WHOLE_COMMIT}, anchors.section) "
        "EXCEPT SELECT * FROM reverts"
    )


def unanchored(db: Connection) -> list[tuple[str, str]]:
    """Each commit with a hash, as written, that does not name exactly one of its ancestors."""
    sql = "SELECT DISTINCT owner, written FROM anchors WHERE anchor IS NULL ORDER BY owner, written"
    return db.execute(sql).fetchall()


def recorded_in(db: Connection, decision: str, commit: str) -> list[str]:
    """The later commits that state a decision on behalf of this one."""
    sql = (
        "SELECT DISTINCT anchors.owner FROM records JOIN anchors "
        "ON (anchor, place) = (records.owner, records.section) "
        "WHERE decision = ? AND anchor = ? ORDER BY place"
    )
    return column(db.execute(sql, (decision, commit)))
