"""The files that the commits of decisions changed."""

from collections.abc import Collection, Iterable, Iterator

from neuro_decisions.git.process import decode, encode
from neuro_decisions.model.globs import matches
from neuro_decisions.store.sql import Connection, bounds, column, each, insert, paths_in

# A commit, the one decision that it is for (or ''), a path, and its blobs before and after.
ChangeRow = tuple[str, str, str, str | None, str | None]


def add_changes(db: Connection, rows: Iterable[ChangeRow]) -> None:
    kept = ((commit, only, encode(path), old, new) for commit, only, path, old, new in rows)
    insert(db, "changes", kept, "OR IGNORE")


def changes_of(db: Connection, commits: Iterable[str]) -> Iterator[ChangeRow]:
    sql = "SELECT owner, decision, path, old, new FROM changes WHERE owner IN (*)"
    for commit, only, path, old, new in each(db, sql, commits):
        yield commit, only, decode(path), old, new


def watchers(db: Connection, paths: Iterable[str]) -> Iterator[tuple[str, str, int, list[int]]]:
    """Each path with a decision whose commit changed it; its level; its breadth and intent."""
    sql = (
        "SELECT path, records.decision, level, breadth, intent "
        "FROM changes JOIN records USING (owner) "
        "WHERE changes.decision IN ('', records.decision) AND path IN (*)"
    )
    for path, decision, level, *said in each(db, sql, map(encode, paths)):
        yield decode(path), decision, level, said


def rewrites(db: Connection, paths: Iterable[str], most: int) -> list[tuple[str | None, str, str]]:
    """The newest changes to these files: the blobs before and after, and the decision."""
    sql = (
        "SELECT old, new, records.decision FROM changes JOIN records USING (owner) "
        "WHERE changes.decision = '' AND new IS NOT NULL AND path IN (*) "
        f"ORDER BY level DESC LIMIT {most}"
    )
    return list(each(db, sql, map(encode, paths)))


def any_changed(db: Connection, paths: Iterable[str]) -> bool:
    return any(each(db, "SELECT 1 FROM changes WHERE path IN (*) LIMIT 1", map(encode, paths)))


def guarding(db: Connection, paths: Collection[str]) -> list[str]:
    """The decisions with a statement whose guards may cover one of these paths."""
    rows = db.execute("SELECT decision, glob, prefix FROM guards").fetchall()
    found = set()
    if any(glob is None for _, glob, _ in rows):
        own = {decision for decision, glob, _ in rows if glob is None}
        found = own.intersection(decision for _, decision, _, _ in watchers(db, paths))
    for decision, glob, prefix in rows:
        if glob and any(path.startswith(prefix) and matches(glob, path) for path in paths):
            found.add(decision)
    return sorted(found)


def any_moved_to(db: Connection, paths: Iterable[str]) -> bool:
    sql = "SELECT 1 FROM departures WHERE successor IN (*) LIMIT 1"
    return any(each(db, sql, map(encode, paths)))


def changed_under(db: Connection, prefix: str) -> list[str]:
    sql = "SELECT DISTINCT path FROM changes WHERE path >= ? AND path < ?"
    return paths_in(db.execute(sql, bounds(prefix)))


def decisions_under(db: Connection, prefix: str, most: int) -> list[str]:
    """The latest read of those whose commits changed a path with this start."""
    sql = (
        "SELECT records.decision FROM changes JOIN records USING (owner) "
        "WHERE path >= ? AND path < ? GROUP BY number ORDER BY number DESC LIMIT ?"
    )
    return column(db.execute(sql, (*bounds(prefix), most)))


def watched_at_head(db: Connection) -> list[str]:
    once = "SELECT path FROM changes UNION SELECT successor FROM departures"
    return paths_in(db.execute(f"SELECT path FROM tree WHERE path IN ({once})"))


def unsettled_origins(db: Connection) -> list[tuple[str, str, str | None]]:
    """The decision files that were drawn from a commit which is not known to be here."""
    sql = "SELECT * FROM origins WHERE origin IS NULL OR origin NOT IN (SELECT hash FROM commits)"
    return db.execute(sql).fetchall()


def set_origin(db: Connection, owner: str, commit: str | None) -> None:
    db.execute("UPDATE origins SET origin = ? WHERE owner = ?", (commit, owner))
    db.execute("DELETE FROM changes WHERE owner = ?", (owner,))
