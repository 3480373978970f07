"""What each agent conversation has been told. Losing it only means telling something again."""

import contextlib
import json
import os
from collections.abc import Iterator

from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.hook_log import log_fault
from neuro_decisions.store.sql import Connection, SqliteError, is_damage, open_database

FILE_NAME = "conversations.db"
_KEPT = 5000
_WAIT = 2.0
_TABLES = """
CREATE TABLE IF NOT EXISTS injections (
    number INTEGER PRIMARY KEY, conversation TEXT, remembered INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS injections_conversation ON injections (conversation, remembered);
"""


class Injection(NamedTuple):
    """One handing-over. It holds none of the prompt, which may hold secrets."""

    time: float
    host: str
    hook: str  # the arguments of the installed hook, which tell it from another that also runs
    event: str
    files: list[str]
    decisions: dict[str, str]  # each id, with the status that it was shown with
    characters: int
    read: bool = False  # the files were only read


@contextlib.contextmanager
def _opened(folder: str) -> Iterator[Connection]:
    """A failure is logged and goes no further: a repeated decision is better than none."""
    path = os.path.join(folder, FILE_NAME)
    try:
        db = open_database(path, timeout=_WAIT, isolation_level=None)
    except SqliteError:
        db = open_database(":memory:", isolation_level=None)
    try:
        with contextlib.closing(db):
            yield db
    except SqliteError as error:
        log_fault(folder, FILE_NAME, error)
        if is_damage(error):
            with contextlib.suppress(OSError):
                os.remove(path)


def _select(db: Connection, clause: str, value: object) -> list[Injection]:
    if not db.execute("PRAGMA schema_version").fetchone()[0]:
        return []
    rows = db.execute(f"SELECT body FROM injections {clause}", (value,))
    return [Injection(*json.loads(body)) for (body,) in rows]


def _read(folder: str, clause: str, value: object) -> list[Injection]:
    if os.path.exists(os.path.join(folder, FILE_NAME)):
        with _opened(folder) as db:
            return _select(db, clause, value)
    return []


_REMEMBERED = "WHERE conversation = ? AND remembered ORDER BY number"


def remembered(folder: str, conversation: str | None) -> list[Injection]:
    """What a conversation still has in its context, the oldest first."""
    return _read(folder, _REMEMBERED, conversation)


def latest(folder: str, limit: int) -> list[Injection]:
    return _read(folder, "ORDER BY number DESC LIMIT ?", limit)


def record(
    folder: str,
    conversation: str | None,
    injection: Injection,
    known: list[Injection] | None = None,
) -> bool:
    """False, and nothing is stored, if a hook beside this one has added to `known` meanwhile."""
    with _opened(folder) as db:
        db.executescript(f"PRAGMA synchronous = OFF; BEGIN IMMEDIATE; {_TABLES}")
        if known is not None and _select(db, _REMEMBERED, conversation) != known:
            return False
        sql = "INSERT INTO injections VALUES (NULL, ?, 1, ?)"
        number = db.execute(sql, (conversation, json.dumps(injection))).lastrowid
        db.execute("DELETE FROM injections WHERE number <= ? - ?", (number, _KEPT))
        db.execute("COMMIT")
    return True


def forget(folder: str, conversation: str | None) -> None:
    """The conversation's context was compacted, and may have lost any of it."""
    if remembered(folder, conversation):
        with _opened(folder) as db:
            sql = "UPDATE injections SET remembered = 0 WHERE conversation = ?"
            db.execute(sql, (conversation,))
