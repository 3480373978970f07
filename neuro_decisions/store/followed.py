"""followed.db: an index of what was pulled, with the tables of our own, so that recall reads both.

A decision's id there is `acme/platform#ID`. It is made again from followed.json at need.
"""

import os
from collections.abc import Callable, Iterable

from neuro_decisions.model.identity import is_id_prefix
from neuro_decisions.store.home import home
from neuro_decisions.store.index import database, schema
from neuro_decisions.store.sql import Connection, column, each, insert

COPIES = "followed.json"

_TABLES = """
CREATE TABLE followed (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE pulled (repository TEXT PRIMARY KEY) WITHOUT ROWID;
"""


def _path(folder: str) -> str:
    return os.path.join(home(folder), "followed.db")


def discard(folder: str, wait: float) -> None:
    database.discard(_path(folder), wait)


def open_followed(
    folder: str, stamp: str, fill: Callable[[Connection], object], wait: float
) -> Connection:
    """`stamp` is that of followed.json now."""

    def make(db: Connection) -> None:
        database.create_tables(db)
        db.executescript(_TABLES)
        with database.transaction(db):
            database.write_meta(db, stamp=stamp)
            fill(db)

    db = database.open_or_make(_path(folder), schema.VERSION, make, wait)
    if database.read_meta(db)["stamp"] == stamp:
        return db
    db.close()
    discard(folder, wait)
    return database.open_or_make(_path(folder), schema.VERSION, make, wait)


def add_bodies(db: Connection, repository: str, bodies: Iterable[tuple[str, str]]) -> None:
    insert(db, "pulled", [(repository,)])
    insert(db, "followed", bodies)


def bodies(db: Connection, names: Iterable[str]) -> dict[str, str]:
    return dict(each(db, "SELECT name, body FROM followed WHERE name IN (*)", names))


def pulled(db: Connection) -> list[str]:
    return column(db.execute("SELECT repository FROM pulled"))


def named(db: Connection, repository: str, bare: str) -> set[str]:
    """Every decision of a repository that an id, a prefix of one or an alias could mean."""
    name = f"{repository}#{bare}"
    found = column(db.execute("SELECT decision FROM aliases WHERE alias = ?", (name,)))
    if is_id_prefix(bare):
        sql = "SELECT name FROM followed WHERE name BETWEEN ?1 AND ?1 || 'z'"
        return set(column(db.execute(sql, (name,))) or found)
    return set(found)
