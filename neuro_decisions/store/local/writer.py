"""Every write to status.db."""

import json
import uuid
from collections.abc import Iterable, Mapping

from sqlite_utils import Database

from neuro_decisions.model.journal import Entry, Mark
from neuro_decisions.model.rulings import Verdict
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.store.local.migrations import MIGRATIONS
from neuro_decisions.store.local.rows import COLUMNS, Row
from neuro_decisions.store.sql import Connection


class Writer:
    """Works inside its caller's transaction, and first brings the store to the current format."""

    def __init__(self, connection: Connection, application_id: int) -> None:
        self.connection = connection
        self._db = Database(connection, execute_plugins=False)
        MIGRATIONS.apply(self._db)
        # A hook learns the format from these, without loading sqlite-utils.
        self._db.execute(f"PRAGMA application_id = {application_id}")
        self._db.execute(f"PRAGMA user_version = {len(MIGRATIONS.applied(self._db))}")

    def add_rows(self, tables: Mapping[str, Mapping[str, Row]]) -> None:
        """As another copy stored them. One that damage has robbed of a value is left out."""
        for name, rows in tables.items():
            table = self._db.table(name)
            blank = dict.fromkeys(table.columns_dict)
            table.insert_all(({c: row.get(c) for c in blank} for row in rows.values()), ignore=True)

    def _add_verdicts(self, decision: str, rows: Iterable[Row]) -> None:
        self._db.table("verdicts").insert_all(
            row
            | {"decision": decision}
            | {key: json.dumps(row[key]) for key in ("seen", "accepted")}
            for row in rows
        )

    def add_verdict(self, verdict: Verdict, uid: str | None = None) -> bool:
        """Appends a verdict, unless one with this `uid` is there already."""
        if uid and self._db.table("verdicts").count_where("uid = ?", [uid]):
            return False
        keys = ("path", "baseline", "blob")
        row = verdict._asdict() | {
            "uid": uid or uuid.uuid4().hex,
            "seen": [event._asdict() for event in verdict.seen],
            "accepted": [dict(zip(keys, file, strict=True)) for file in verdict.accepted],
        }
        self._add_verdicts(verdict.decision, [row])
        return True

    def replace_verdicts(self, decision: str, rows: Iterable[Row]) -> None:
        """Stores a decision's verdicts again, in this order."""
        self._db.table("verdicts").delete_where("decision = ?", [decision])
        self._add_verdicts(decision, rows)

    def put_suggestions(self, suggestions: Iterable[Suggestion]) -> None:
        """Each takes the place of any that has its uid."""
        rows = (suggestion._asdict() for suggestion in suggestions)
        self._db.table("suggestions").insert_all(rows, replace=True)

    def put_approval(self, decision: str, proposed: bytes, approved: bytes) -> None:
        row = {"decision": decision, "proposed": proposed, "approved": approved}
        self._db.table("approvals").insert(row | {"uid": uuid.uuid4().hex})

    def add_entry(self, entry: Entry) -> None:
        self._db.table("journal").insert({column: getattr(entry, column) for column in COLUMNS})
        self.add_marks(entry.id, entry.changes)

    def add_marks(self, entry: str, marks: Iterable[Mark]) -> None:
        self._db.table("journal_changes").insert_all({"entry": entry} | m._asdict() for m in marks)

    def replace_marks(self, entry: Entry) -> None:
        """Stores an entry's marks again, in the order that it has them."""
        self._db.table("journal_changes").delete_where("entry = ?", [entry.id])
        self.add_marks(entry.id, entry.changes)
