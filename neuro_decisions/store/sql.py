"""Small conventions that every query shares."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from neuro_decisions.errors import Unsupported
from neuro_decisions.git.process import decode, encode

_ANOTHER_PYTHON = (
    "Install neuro-decisions with another Python. From its checkout, "
    "`uv tool install --managed-python .` fetches one that has its own SQLite"
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from typing import Any
else:
    try:
        import _sqlite3 as sqlite3  # `sqlite3` adds only date adapters, and 3% to a hook's time
    except ImportError as error:
        raise Unsupported(f"this Python has no SQLite ({error}).\n{_ANOTHER_PYTHON}") from None

Connection = sqlite3.Connection
SqliteError = sqlite3.Error
IntegrityError = sqlite3.IntegrityError
VERSION = sqlite3.sqlite_version
OLDEST = (3, 34)

_PARTS = {"FTS5": "SELECT fts5_source_id()", "JSON": "SELECT json(1)"}
_MOST_PARAMETERS = 900


def _lacks(probe: str) -> bool:
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute(probe)
        except sqlite3.OperationalError:
            return True
    return False


@cache
def refusal() -> str | None:
    """The cause and the way out, if this Python's SQLite will not do."""
    if tuple(map(int, VERSION.split("."))) < OLDEST:
        fault = f"is too old: neuro-decisions needs {OLDEST[0]}.{OLDEST[1]} or later"
    elif lacking := [part for part, probe in _PARTS.items() if _lacks(probe)]:
        fault = f"was built without {' and '.join(lacking)}, which neuro-decisions needs"
    else:
        return None
    return f"this Python's SQLite {VERSION} {fault}.\n{_ANOTHER_PYTHON}"


def open_database(path: str, **options: Any) -> Connection:
    if cause := refusal():
        raise Unsupported(cause)
    db: Connection = sqlite3.connect(path, **options)
    return db


def bounds(prefix: str) -> tuple[bytes, bytes]:
    """For `path >= ? AND path < ?`: the stored paths that start with `prefix`."""
    return encode(prefix), encode(prefix) + b"\xff\xff"


def each(db: Connection, sql: str, values: Iterable[object]) -> Iterator[Any]:
    """The rows of a query whose `(*)` stands for any number of values."""
    listed = list(values)
    for start in range(0, len(listed), _MOST_PARAMETERS):
        chunk = listed[start : start + _MOST_PARAMETERS]
        yield from db.execute(sql.replace("(*)", f"({','.join('?' * len(chunk))})"), chunk)


def insert(db: Connection, table: str, rows: Iterable[Sequence[object]], how: str = "") -> None:
    """Many rows to a statement, which takes half the time of `executemany`."""
    listed = list(rows)
    if not listed:
        return
    marks, most = f"({','.join('?' * len(listed[0]))})", _MOST_PARAMETERS // len(listed[0])
    for start in range(0, len(listed), most):
        chunk = listed[start : start + most]
        values = ",".join([marks] * len(chunk))
        db.execute(f"INSERT {how} INTO {table} VALUES {values}", [*chain.from_iterable(chunk)])


def column(rows: Iterable[tuple[Any]]) -> list[Any]:
    return [value for (value,) in rows]


def paths_in(rows: Iterable[tuple[bytes]]) -> list[str]:
    return [decode(path) for (path,) in rows]


def damage_in(db: Connection) -> str | None:
    """Reads the whole file, and says what is wrong with it."""
    finding: str = db.execute("PRAGMA quick_check(1)").fetchone()[0]
    return None if finding == "ok" else finding.splitlines()[-1]


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)


def is_unwritable(error: sqlite3.Error) -> bool:
    """Whether the place is read-only or full."""
    return _code(error) in (
        *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
        *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR),
    )


@contextlib.contextmanager
def exclusive(path: str, wait: float) -> Iterator[None]:
    """A lock between processes that works wherever SQLite does, and dies with its holder."""
    with contextlib.closing(open_database(path, timeout=wait, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("BEGIN IMMEDIATE")
        yield
