"""history.db: the words and vectors of commit messages, for all the worktrees of a clone.

Only a question opens it. A commit's row never changes, so a branch that is left keeps its rows.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence

from neuro_decisions.errors import StoreError
from neuro_decisions.store.home import home
from neuro_decisions.store.index import database
from neuro_decisions.store.index.fulltext import with_parts
from neuro_decisions.store.sql import Connection, SqliteError, column, each, insert, is_damage

FILE_NAME = "history.db"
_FORMAT = 1  # raise it when the tables change, or what is read into them, or the model
_TABLES = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- Every commit that has been read. `passage` is NULL for one with nothing to search.
CREATE TABLE messages (number INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, passage TEXT);
CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE VIRTUAL TABLE words USING fts5 (
    subject, body, files, content = '', tokenize = 'porter unicode61'
);
PRAGMA user_version = {_FORMAT};
"""

# A commit, the text that stands for it, and its subject, body and files to find it by.
MessageRow = tuple[str, str | None, tuple[str, str, str]]


def _create(db: Connection) -> None:
    db.executescript(_TABLES)


class MessageIndex:
    def __init__(self, db: Connection) -> None:
        self._db = db

    @property
    def read_up_to(self) -> str | None:
        return database.read_meta(self._db).get("history")

    def finish(self, history: str) -> None:
        database.write_meta(self._db, history=history)

    def commits(self) -> set[str]:
        return set(column(self._db.execute("SELECT hash FROM messages")))

    def add(self, rows: Iterable[MessageRow]) -> None:
        """Another process may have added some of them meanwhile."""
        with database.transaction(self._db):
            for commit, passage, texts in rows:
                sql = "INSERT OR IGNORE INTO messages (hash, passage) VALUES (?, ?)"
                added = self._db.execute(sql, (commit, passage))
                if added.rowcount and passage:
                    sql = "INSERT INTO words (rowid, subject, body, files) VALUES (?, ?, ?, ?)"
                    self._db.execute(sql, (added.lastrowid, *map(with_parts, texts)))

    def size(self) -> int:
        return int(self._db.execute("SELECT count(passage) FROM messages").fetchone()[0])

    def matches(self, term: str) -> dict[str, float]:
        """The commits that have one of `fulltext.search_terms`, each with its BM25 for that."""
        sql = (
            "SELECT hash, -bm25(words, 2, 1, 1) FROM words JOIN messages ON number = words.rowid "
            "WHERE words MATCH ?"
        )
        return dict(self._db.execute(sql, (term,)))

    def without_vectors(self) -> list[str]:
        sql = (
            "SELECT hash FROM messages WHERE passage IS NOT NULL "
            "AND number NOT IN (SELECT number FROM vectors)"
        )
        return column(self._db.execute(sql))

    def passages(self, commits: Sequence[str]) -> dict[int, str]:
        return dict(
            each(self._db, "SELECT number, passage FROM messages WHERE hash IN (*)", commits)
        )

    def add_vectors(self, rows: Iterable[tuple[int, bytes]]) -> None:
        listed = list(rows)  # made before the lock is taken
        with database.transaction(self._db):
            insert(self._db, "vectors", listed, "OR IGNORE")

    def vectors(self) -> dict[str, bytes]:
        return dict(
            self._db.execute("SELECT hash, vector FROM vectors JOIN messages USING (number)")
        )


class DamagedMessages(StoreError):
    """The file has been deleted, and the next to open it makes another."""


@contextlib.contextmanager
def message_index(status_folder: str, wait: float) -> Iterator[MessageIndex]:
    path = os.path.join(home(status_folder), FILE_NAME)
    try:
        with contextlib.closing(database.open_or_make(path, _FORMAT, _create, wait)) as db:
            yield MessageIndex(db)
    except (SqliteError, OSError) as error:
        if isinstance(error, OSError) or not is_damage(error):
            raise StoreError(f"cannot use {path}: {error}; it is safe to delete") from error
        database.discard(path, wait)
        raise DamagedMessages(f"{path} was damaged and will be rebuilt; try again") from error
