"""What status.db holds, read whole and exactly as they are stored."""

import json
from typing import Any

from neuro_decisions.model.journal import Entry, Mark
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.store.sql import Connection

Row = dict[str, Any]  # a verdict
Approval = tuple[bytes, bytes]  # a decision file, before and after it was approved
_PLAIN = ("uid", "kind", "reason", "author", "date", "about")
_JSON = ("seen", "accepted")
COLUMNS = Entry._fields[: Entry._fields.index("changes")]


def ids_starting(db: Connection, prefix: str) -> list[str]:
    sql = "SELECT id FROM journal WHERE id BETWEEN ?1 AND ?1 || 'z'"
    return [entry for (entry,) in db.execute(sql, (prefix,))]


def read_entries(db: Connection, only: str | None = None) -> dict[str, Entry]:
    """By id, the oldest first, wherever each was written."""
    changes: dict[str, list[Mark]] = {}
    sql = (
        f"SELECT entry, {', '.join(Mark._fields)} FROM journal_changes "
        "WHERE ?1 IS NULL OR entry = ?1 ORDER BY number"
    )
    for entry, *change in db.execute(sql, (only,)):
        changes.setdefault(entry, []).append(Mark._make(change))
    sql = (
        f"SELECT {', '.join(COLUMNS)} FROM journal WHERE ?1 IS NULL OR id = ?1 "
        "ORDER BY julianday(date), number"
    )
    return {
        row[0]: Entry._make((*row, tuple(changes.get(row[0], ())), None))
        for row in db.execute(sql, (only,))
    }


def read_verdicts(db: Connection) -> dict[str, dict[str, Row]]:
    """By decision and then by uid, the oldest first."""
    found: dict[str, dict[str, Row]] = {}
    sql = f"SELECT decision, {', '.join(_PLAIN + _JSON)} FROM verdicts ORDER BY id"
    for decision, *values in db.execute(sql):
        row = dict(zip(_PLAIN + _JSON, values, strict=True))
        row |= {key: json.loads(row[key]) for key in _JSON}
        found.setdefault(decision, {})[row["uid"]] = row
    return found


def read_suggestions(db: Connection) -> dict[str, list[Suggestion]]:
    """By decision, the oldest first, wherever each was made."""
    found: dict[str, list[Suggestion]] = {}
    sql = f"SELECT {', '.join(Suggestion._fields)} FROM suggestions ORDER BY julianday(date), uid"
    for *plain, dismissed in db.execute(sql):
        one = Suggestion._make((*plain, bool(dismissed)))
        found.setdefault(one.decision, []).append(one)
    return found


def read_approvals(db: Connection) -> dict[str, Approval]:
    """The last of each decision."""
    rows = db.execute("SELECT decision, proposed, approved FROM approvals ORDER BY number")
    return {decision: (proposed, approved) for decision, proposed, approved in rows}
