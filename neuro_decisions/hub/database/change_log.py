"""What has changed, in the order of the commits that changed it. A projection follows this."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from neuro_decisions.hub.database.engine import batches
from neuro_decisions.hub.database.tables import changes, decisions, log_head


class Position(NamedTuple):
    generation: str
    serial: int


def latest(db: Connection) -> Position:
    return Position._make(db.execute(sa.select(log_head.c.generation, log_head.c.serial)).one())


def record(db: Connection, names: Sequence[str]) -> None:
    """Call it last: the head stays locked until the commit, so no serial lands behind a later."""
    if not names:
        return
    db.execute(log_head.update().values(serial=log_head.c.serial + len(names)))
    first = latest(db).serial - len(names) + 1
    for some in batches(names):
        db.execute(changes.delete().where(changes.c.name.in_(some)))
    db.execute(changes.insert(), [{"name": n, "serial": s} for s, n in enumerate(names, first)])


def after(db: Connection, serial: int, most: int) -> dict[str, int]:
    rows = changes.select().where(changes.c.serial > serial).order_by(changes.c.serial).limit(most)
    return {row.name: row.serial for row in db.execute(rows)}


def start_afresh(db: Connection) -> None:
    """Every projection will empty itself, so the log can forget what was removed."""
    db.execute(log_head.update().values(generation=secrets.token_hex(8)))
    db.execute(changes.delete().where(~sa.exists().where(decisions.c.name == changes.c.name)))
