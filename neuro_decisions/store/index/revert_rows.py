"""The titles that a revert can quote, what each revert undoes, and what is left undone."""

from collections.abc import Collection, Iterable, Mapping

from neuro_decisions.model.statements import WHOLE_COMMIT, Place
from neuro_decisions.store.sql import Connection, column, each, insert


def add_titles(db: Connection, rows: Iterable[tuple[str, int, int]]) -> None:
    """Each is a commit, a section, and the checksum of its title."""
    insert(db, "sections", rows)


def titled(db: Connection, checksums: Collection[int]) -> dict[int, list[Place]]:
    found: dict[int, list[Place]] = {}
    for sql in (
        f"SELECT title, hash, {WHOLE_COMMIT} FROM commits WHERE title IN (*)",
        "SELECT title, owner, section FROM sections WHERE title IN (*)",
    ):
        for title, commit, section in each(db, sql, checksums):
            found.setdefault(title, []).append((commit, section))
    return found


def add_reverts(db: Connection, edges: Iterable[tuple[Place, Place]]) -> None:
    insert(db, "reverts", [(*a, *b) for a, b in edges])


def all_reverts(db: Connection) -> list[tuple[Place, Place]]:
    """Each with what it undoes, the newest first."""
    edges = db.execute(
        "SELECT owner, section, target, target_section FROM reverts JOIN commits ON hash = owner "
        "ORDER BY level DESC, hash DESC, section DESC"
    )
    return [((a, b), (c, d)) for a, b, c, d in edges]


def replace_reverted(db: Connection, reverted: Mapping[Place, str]) -> None:
    db.execute("DELETE FROM reverted")
    rows = ((*place, by) for place, by in reverted.items())
    insert(db, "reverted", rows)


def reverted_commits(db: Connection) -> set[str]:
    return set(column(db.execute(f"SELECT owner FROM reverted WHERE section = {WHOLE_COMMIT}")))


def reverts_upon(db: Connection, commits: Iterable[str]) -> list[tuple[Place, Place]]:
    """Each revert of one of these commits, with what it undoes, whether or not it still holds."""
    sql = "SELECT owner, section, target, target_section FROM reverts WHERE target IN (*)"
    return [((a, b), (c, d)) for a, b, c, d in each(db, sql, commits)]
