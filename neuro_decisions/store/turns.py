"""How a worktree stood when an agent's turn began, and what the agent has been stopped for.

A failure here is raised: an edit that was denied and not noted would be denied for ever.
"""

import contextlib
import json
import os
from collections.abc import Iterator

from neuro_decisions.git.process import decode, encode
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.sql import Connection, SqliteError, is_damage, open_database

FILE_NAME = "turns.db"
_TURNS_KEPT, _STOPS_KEPT = 20, 5000
_WAIT = 2.0
_TABLES = """
CREATE TABLE IF NOT EXISTS turns (
    number INTEGER PRIMARY KEY, session TEXT, root BLOB, body TEXT NOT NULL, UNIQUE (session, root)
);
CREATE TABLE IF NOT EXISTS stops (
    number INTEGER PRIMARY KEY, session TEXT, key TEXT, body TEXT NOT NULL, UNIQUE (session, key)
);
"""


class TurnStart(NamedTuple):
    time: float
    head: str
    last_move: list[str | int]  # of HEAD; empty with no reflog
    files: dict[str, bytes | None]  # those that were not as at HEAD
    unread: list[str]  # more of those, which were too large or too many


class Denial(NamedTuple):
    hook: str  # the arguments of the installed hook that made it
    decisions: list[str]
    before: int  # a checksum of the files that the edit found
    insisted: bool = False  # the edit came again


@contextlib.contextmanager
def _opened(folder: str) -> Iterator[Connection]:
    """In one transaction."""
    path = os.path.join(folder, FILE_NAME)
    try:
        with contextlib.closing(open_database(path, timeout=_WAIT, isolation_level=None)) as db:
            db.executescript(f"PRAGMA synchronous = OFF; BEGIN IMMEDIATE; {_TABLES}")
            yield db
            db.execute("COMMIT")
    except SqliteError as error:
        if is_damage(error):
            os.remove(path)
        raise


def begin(folder: str, session: str, root: str, start: TurnStart) -> None:
    files = {path: None if text is None else decode(text) for path, text in start.files.items()}
    body = json.dumps(start._asdict() | {"files": files})
    with _opened(folder) as db:
        sql = "INSERT OR IGNORE INTO turns VALUES (NULL, ?, ?, ?)"
        number = db.execute(sql, (session, encode(root), body)).lastrowid
        db.execute("DELETE FROM turns WHERE number <= ? - ?", (number, _TURNS_KEPT))


def has_begun(folder: str, session: str, root: str) -> bool:
    with _opened(folder) as db:
        sql = "SELECT 1 FROM turns WHERE session = ? AND root = ?"
        return bool(db.execute(sql, (session, encode(root))).fetchone())


def end(folder: str, session: str) -> dict[str, TurnStart]:
    """The session's turn, by the root of each worktree. Of two hooks, only one is given it."""
    with _opened(folder) as db:
        rows = db.execute("SELECT root, body FROM turns WHERE session = ?", (session,)).fetchall()
        db.execute("DELETE FROM turns WHERE session = ?", (session,))
    starts = {}
    for root, body in rows:
        fields = json.loads(body)
        texts = fields.pop("files")
        files = {path: None if text is None else encode(text) for path, text in texts.items()}
        starts[decode(root)] = TurnStart(files=files, **fields)
    return starts


def is_first(folder: str, session: str, key: str, denial: Denial | None = None) -> bool:
    """Notes that something is being said. Of all who ask for one key, one gets True."""
    with _opened(folder) as db:
        sql = "INSERT OR IGNORE INTO stops VALUES (NULL, ?, ?, ?)"
        noted = db.execute(sql, (session, key, json.dumps(denial)))
        db.execute("DELETE FROM stops WHERE number <= ? - ?", (noted.lastrowid, _STOPS_KEPT))
        return bool(noted.rowcount)


def denials(folder: str, session: str) -> dict[str, Denial]:
    with _opened(folder) as db:
        sql = "SELECT key, body FROM stops WHERE session = ? AND body != 'null'"
        return {key: Denial(*json.loads(body)) for key, body in db.execute(sql, (session,))}


def amend(folder: str, session: str, key: str, denial: Denial) -> None:
    with _opened(folder) as db:
        sql = "UPDATE stops SET body = ? WHERE session = ? AND key = ?"
        db.execute(sql, (json.dumps(denial), session, key))
