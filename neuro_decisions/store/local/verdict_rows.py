"""Verdicts exactly as they are stored, for moving them to another clone."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

    from neuro_decisions.transfer.export_format import Row

_PLAIN = ("uid", "kind", "reason", "author", "date")
_JSON = ("seen", "accepted")


def read_verdicts(db: sqlite3.Connection) -> dict[str, dict[str, Row]]:
    """By decision and then by uid, the oldest first."""
    found: dict[str, dict[str, Row]] = {}
    sql = f"SELECT decision, {', '.join(_PLAIN + _JSON)} FROM verdicts ORDER BY id"
    for decision, *values in db.execute(sql):
        row = dict(zip(_PLAIN + _JSON, values, strict=True))
        row |= {key: json.loads(row[key]) for key in _JSON}
        found.setdefault(decision, {})[row["uid"]] = row
    return found


def replace_verdicts(db: Database, decision: str, rows: Iterable[Row]) -> None:
    """Stores a decision's verdicts again, in this order."""
    db.execute("DELETE FROM verdicts WHERE decision = ?", [decision])
    db.conn.executemany(
        f"INSERT INTO verdicts (decision, {', '.join(_PLAIN + _JSON)}) VALUES (?,?,?,?,?,?,?,?)",
        ((decision, *(r[key] for key in _PLAIN), *(json.dumps(r[k]) for k in _JSON)) for r in rows),
    )
