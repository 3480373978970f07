"""The migrations of status.db, in order. Once one is released it is never edited: add another."""

from sqlite_utils import Database, Migrations

MIGRATIONS = Migrations("status")


@MIGRATIONS()
def verdicts_and_journal(db: Database) -> None:
    if db.table("verdicts").exists():  # a store of format 1 need not list its migrations
        return
    verdicts = db.create_table(
        "verdicts",
        {
            "id": int,  # the order in which they were made
            "uid": str,  # the same in every clone that a verdict is imported into
            "decision": str,
            "kind": str,
            "reason": str,
            "author": str,
            "date": str,
            "seen": str,  # JSON: [{kind, commit, text, path}]
            "accepted": str,  # JSON: [{path, baseline, blob}]
        },
        pk="id",
        not_null={"uid", "decision", "kind", "reason", "author", "date", "seen", "accepted"},
    )
    verdicts.create_index(["uid"], unique=True)
    verdicts.create_index(["decision"])

    # An entry never changes and its id is random, so the journals of two clones merge by union.
    db.create_table(
        "journal",
        {
            "number": int,  # the order in which they came here; never shown
            "id": str,
            "node_type": str,
            "title": str,
            "description": str,
            "confidence": int,
            "parent_id": str,  # an entry's, or a decision's
            "edge_type": str,
            "author": str,
            "date": str,
            "head": str,  # the commit that was checked out
            "branch": str,
        },
        pk="number",
        not_null={"id", "node_type", "title", "description", "author", "date"},
    ).create_index(["id"], unique=True)
    changes = db.create_table(
        "journal_changes",
        {
            "number": int,  # of an entry's changes, the last decides its status
            "uid": str,
            "entry": str,
            "kind": str,  # the status that it was given, or "promoted"
            "note": str,  # of a promotion, the id of the decision that it became
            "author": str,
            "date": str,
        },
        pk="number",
        not_null={"uid", "entry", "kind", "note", "author", "date"},
    )
    changes.create_index(["uid"], unique=True)
    changes.create_index(["entry"])


@MIGRATIONS()
def undo_and_suggestions(db: Database) -> None:
    # To undo or share a verdict adds a row that names it, so two clones still merge by union.
    db.table("verdicts").add_column("about", str)
    suggestions = db.create_table(
        "suggestions",
        {
            "number": int,
            "uid": str,
            "decision": str,
            "kind": str,
            "reason": str,
            "author": str,
            "date": str,
            "basis": str,  # a checksum of what was judged
            "dismissed": int,
        },
        pk="number",
        not_null={"uid", "decision", "kind", "reason", "author", "date", "basis", "dismissed"},
    )
    suggestions.create_index(["uid"], unique=True)
    db.create_table(
        "approvals",
        {
            "number": int,  # of a decision's approvals, the last can be undone
            "uid": str,
            "decision": str,
            "proposed": bytes,  # its file before
            "approved": bytes,  # and after
        },
        pk="number",
        not_null={"uid", "decision", "proposed", "approved"},
    ).create_index(["uid"], unique=True)
