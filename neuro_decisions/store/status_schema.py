"""The migrations of status.db, in order. Once one is released it is never edited: add another."""

from sqlite_utils import Database


def _verdicts_and_journal(db: Database) -> None:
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


MIGRATIONS = (_verdicts_and_journal,)
