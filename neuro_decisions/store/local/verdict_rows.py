"""Verdicts exactly as they are stored, for moving them to another clone."""

import json
from typing import Any

from neuro_decisions.store.sql import Connection

Row = dict[str, Any]

_PLAIN = ("uid", "kind", "reason", "author", "date")
_JSON = ("seen", "accepted")


def read_verdicts(db: Connection) -> dict[str, dict[str, Row]]:
    """By decision and then by uid, the oldest first."""
    found: dict[str, dict[str, Row]] = {}
    sql = f"SELECT decision, {', '.join(_PLAIN + _JSON)} FROM verdicts ORDER BY id"
    for decision, *values in db.execute(sql):
        row = dict(zip(_PLAIN + _JSON, values, strict=True))
        row |= {key: json.loads(row[key]) for key in _JSON}
        found.setdefault(decision, {})[row["uid"]] = row
    return found
