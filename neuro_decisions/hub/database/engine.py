"""Opening the database, migrating it, and its two kinds of transaction."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock, Timeout
from sqlalchemy import Connection

from neuro_decisions.errors import DecisionsError, StoreError

Item = TypeVar("Item")

CONNECTIONS = 8  # with more requests at once, the slowest searches are slower
_SECONDS_TO_CONNECT, _SECONDS_TO_WAIT = 5, 120
_MIGRATING, _PROJECTING = 0x6E64_0001, 0x6E64_0002  # PostgreSQL's advisory locks
_BATCH = 2_000


class DatabaseFault(StoreError):
    """The database did not do what was asked, and nothing was changed in it."""


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Few enough for the parameters of one statement."""
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def is_sqlite(db: Connection | sa.Engine) -> bool:
    return db.dialect.name == "sqlite"


def _engine(address: str | Path) -> sa.Engine:
    try:
        is_file = isinstance(address, Path)
        url = (
            sa.URL.create("sqlite", database=str(address)) if is_file else sa.make_url(str(address))
        )
    except (sa.exc.ArgumentError, ValueError):
        url = None
    pool: dict[str, Any] = {"pool_size": CONNECTIONS, "hide_parameters": True}
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        options = {"connect_timeout": str(_SECONDS_TO_CONNECT), "client_encoding": "utf8"}
        url = url.set(drivername="postgresql+psycopg", query={**options, **url.query})
        # A plan made for any value is slow for most of those that a search is given.
        unprepared = {"prepare_threshold": None}
        return sa.create_engine(url, pool_pre_ping=True, connect_args=unprepared, **pool)
    if not url or url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise DecisionsError("--database takes postgresql://USER@HOST/NAME, or sqlite:///PATH")
    # The driver would begin no transaction for a read, nor for a change of tables.
    by_hand = {"timeout": _SECONDS_TO_WAIT, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=by_hand, **pool)
    sa.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA foreign_keys = ON"))
    return engine


class Database:
    def __init__(self, address: str | Path) -> None:
        self._engine = _engine(address)
        self._file = self._engine.url.database if is_sqlite(self._engine) else None

    def close(self) -> None:
        self._engine.dispose()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as db:
                yield db
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise DatabaseFault(f"cannot use the hub's database: {cause}") from error

    @contextlib.contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot: it sees a publication whole, or not at all."""
        with self._connected() as db:
            if self._file:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextlib.contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._connected() as db:
            if self._file:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db
            db.commit()

    @contextlib.contextmanager
    def projectors_turn(self) -> Iterator[bool]:
        """Whether no other replica has the turn. The lock goes with whoever holds it."""
        with contextlib.ExitStack() as held:
            if self._file:
                try:
                    held.enter_context(FileLock(f"{self._file}.turn", blocking=False))
                    is_ours = True
                except Timeout:
                    is_ours = False
            else:
                trying = sa.select(sa.func.pg_try_advisory_xact_lock(_PROJECTING))
                is_ours = bool(held.enter_context(self._connected()).scalar(trying))
            yield is_ours

    def migrate(self) -> None:
        """In one transaction, by one of the replicas that start at once."""
        config = Config()
        scripts = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", scripts.replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        if self._file:
            # SQLite does not wait for another that is changing the journal's mode.
            with FileLock(f"{self._file}.lock"), self._connected() as db:
                db.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as db:
            if not self._file:
                db.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATING)))
            found = MigrationContext.configure(db).get_current_revision()
            if found not in (None, *known):
                raise StoreError(
                    f"the hub's database has format {found}, and this version knows up to "
                    f"{known[0]}; upgrade neuro-decisions, or name a database of the hub's own"
                )
            config.attributes["connection"] = db
            command.upgrade(config, "head")
