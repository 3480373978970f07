"""Where the watched files that left their paths went."""

from collections.abc import Iterable, Sequence

from neuro_decisions.git.process import decode, encode
from neuro_decisions.model.paths import file_name
from neuro_decisions.store.sql import Connection, each, paths_in

_DRAWN = (
    "SELECT level, path, hash FROM origins JOIN changes USING (owner) "
    "JOIN commits ON hash = origin WHERE new IS NOT NULL AND path IN (*)"
)


def add(
    db: Connection, path: str, commit: str, successor: str | None, provisional: bool, guessed: bool
) -> None:
    row = encode(path), file_name(path), commit, successor and encode(successor)
    db.execute("INSERT INTO departures VALUES (?, ?, ?, ?, ?, ?)", (*row, provisional, guessed))


def forget(db: Connection, paths: Iterable[str]) -> None:
    list(each(db, "DELETE FROM departures WHERE path IN (*)", map(encode, paths)))


def confirm(db: Connection, paths: Iterable[str]) -> None:
    list(each(db, "UPDATE departures SET guessed = 0 WHERE path IN (*)", map(encode, paths)))


def all_paths(db: Connection) -> set[str]:
    return set(paths_in(db.execute("SELECT path FROM departures")))


def made_by(db: Connection, commits: Iterable[str]) -> list[str]:
    return paths_in(each(db, "SELECT path FROM departures WHERE owner IN (*)", commits))


def provisional(db: Connection) -> set[str]:
    return set(paths_in(db.execute("SELECT path FROM departures WHERE provisional")))


def guesses(db: Connection) -> dict[str, str]:
    rows = db.execute("SELECT path, owner FROM departures WHERE guessed")
    return {decode(path): commit for path, commit in rows}


def lacking(db: Connection, paths: Sequence[str]) -> dict[str, str]:
    """Those that a decision leads to and that have none, each with the newest commit to have it."""
    missing = list(map(encode, paths))
    levelled = "SELECT level, {0}, owner FROM {1} JOIN commits ON hash = owner WHERE {0} IN (*)"
    rows = [
        *each(db, levelled.format("path", "changes") + " AND new IS NOT NULL", missing),
        *each(db, _DRAWN, missing),
        *each(db, levelled.format("successor", "departures"), missing),
    ]
    traced = set(each(db, "SELECT path FROM departures WHERE path IN (*)", missing))
    return {decode(path): commit for _, path, commit in sorted(rows) if (path,) not in traced}
