"""The recall keys that records are filed under, and the commits that have yet to give theirs."""

from collections.abc import Iterable, Mapping

from neuro_decisions.git.process import encode
from neuro_decisions.model.statements import DEFINED, MENTIONED
from neuro_decisions.store.sql import Connection, column, each, insert

_FILED = "FROM keys JOIN records ON number = record"


def filed_under(db: Connection, keys: Iterable[str]) -> list[tuple[str, int, str, int]]:
    """Each key, how it ties a decision, that decision and its level."""
    return list(each(db, f"SELECT key, kind, decision, level {_FILED} WHERE key IN (*)", keys))


def keys_starting(db: Connection, mark: str) -> list[str]:
    sql = "SELECT DISTINCT key FROM keys WHERE key > ? AND key < ?"
    return column(db.execute(sql, (mark, chr(ord(mark) + 1))))


def subject_keys_of(db: Connection, ids: Iterable[str]) -> list[tuple[str, str]]:
    """Each key, and the decision that has it."""
    sql = f"SELECT key, decision {_FILED} WHERE kind <= {MENTIONED} AND decision IN (*)"
    return list(each(db, sql, ids))


def on_subject(db: Connection, key: str, most: int, *, rejecting: bool) -> list[str]:
    """The latest read. With `rejecting`, only those that name an option that was turned down."""
    sql = f"SELECT decision {_FILED} WHERE key = ? AND kind <= {MENTIONED} AND rejects >= ?"
    return column(db.execute(f"{sql} ORDER BY record DESC LIMIT ?", (key, rejecting, most)))


def add_unparsed(db: Connection, levels: Mapping[str, int]) -> None:
    insert(db, "unparsed", levels.items(), "OR IGNORE")


def unparsed(db: Connection, most: int = -1) -> list[str]:
    """The newest first."""
    return column(db.execute("SELECT owner FROM unparsed ORDER BY level DESC LIMIT ?", (most,)))


def count_unparsed(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM unparsed").fetchone()[0])


def unparsed_changing(db: Connection, paths: Iterable[str]) -> list[str]:
    sql = "SELECT level, owner FROM changes JOIN unparsed USING (owner) WHERE path IN (*)"
    return [commit for _, commit in sorted(set(each(db, sql, map(encode, paths))), reverse=True)]


def add_definitions(db: Connection, commit: str, keys: Iterable[str]) -> None:
    # Gone from there if a sync has dropped the commit, or another process has read it.
    if db.execute("DELETE FROM unparsed WHERE owner = ?", (commit,)).rowcount:
        db.executemany(
            "INSERT INTO keys SELECT ?, number, ? FROM records WHERE owner = ? "
            "ON CONFLICT (key, record) DO UPDATE SET kind = min(kind, excluded.kind)",
            ((key, DEFINED, commit) for key in keys),
        )
