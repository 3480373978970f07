"""`import neuralmind`, on stores with the columns and values that neuralmind 4.22 writes."""

import contextlib
import json
import sqlite3
import uuid

import pytest

from support.repos import RATIONALE

COLUMNS = "id, title, rationale, commit_sha, status, updated_at, evidence, tags"


def open_store(repo):
    repo.write({".neuralmind/.gitignore": "*\n"})
    db = sqlite3.connect(repo.path / ".neuralmind/memory.db", isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute(f"CREATE TABLE IF NOT EXISTS decisions ({COLUMNS}, PRIMARY KEY (id))")
    return contextlib.closing(db)


def record(
    repo, rationale, *notes, commit="0" * 40, status="INVALIDATED", tags=("trailer",), year=2020
):
    name, date = str(uuid.uuid5(uuid.NAMESPACE_OID, rationale)), f"{year}-03-01T10:00:00.5+00:00"
    row = (name, rationale, rationale, commit, status, date, json.dumps(notes), json.dumps(tags))
    with open_store(repo) as db:
        db.execute("REPLACE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def test_the_last_reason_is_carried_over_and_the_store_is_only_read(billing):
    record(billing, RATIONALE, "Invalidated: first", "Restored at commit 1", "Invalidated: a: b")
    folder = billing.path / ".neuralmind"
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert "Imported 1 invalidation " in billing.cli("import", "neuralmind", cwd="src").stdout
    assert (billing.only()["status"], billing.only()["reason"]) == ("INVALIDATED", "a: b")
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_a_repeat_changes_nothing_and_a_restore_here_stands(billing):
    record(billing, RATIONALE, "Invalidated", year=2999)
    (decision,) = billing.json("import", "neuralmind")["invalidated"]
    assert billing.only()["reason"] == "invalidated in neuralmind"
    billing.cli("restore", decision)
    assert billing.json("import", "neuralmind")["unchanged"] == [decision]
    assert billing.only()["status"] == "ACTIVE"


def test_a_verdict_made_here_since_is_not_overruled(billing):
    record(billing, RATIONALE, "Invalidated: theirs")
    billing.cli("invalidate", billing.only()["id"], "--reason", "ours")
    billing.cli("import", "neuralmind")
    assert billing.only()["reason"] == "ours"


@pytest.mark.parametrize("status", ["ACTIVE", "STALE"])
def test_only_invalidations_are_carried_over(billing, status):
    record(billing, RATIONALE, "Invalidated: once", status=status)
    assert billing.json("import", "neuralmind")["invalidated"] == []


@pytest.mark.parametrize("rebased", [False, True])
def test_what_neuralmind_joined_or_cut_short_is_matched(repo, rebased):
    repo.commit("other\n\nDecision: fees round on the total\n")
    commit = repo.commit(
        "two\n\nDecision: fees round on each line, as the\nledger does\nDecision: mail is queued\n"
    )
    theirs = "fees round on each line, as the mail is queued"
    record(repo, theirs, "Invalidated: both", commit="1" * 40 if rebased else commit)
    repo.cli("import", "neuralmind")
    assert repo.statuses() == {
        "fees round on the total": "ACTIVE",
        "fees round on each line, as the ledger does": "INVALIDATED",
        "mail is queued": "INVALIDATED",
    }


def test_an_invalidation_waits_for_a_decision_on_another_branch(billing):
    record(billing, "mail is queued", "Invalidated: no")
    assert len(billing.json("import", "neuralmind")["waiting"]) == 1
    billing.commit("mail\n\nDecision: Mail is queued.\n")
    assert billing.statuses()["Mail is queued."] == "INVALIDATED"


def test_a_record_that_no_commit_states_is_named_and_retracts_nothing(billing):
    record(billing, "typed by hand", "Invalidated", commit=billing.only()["commit"], tags=())
    assert "typed by hand" in billing.cli("import", "neuralmind").stdout
    assert billing.only()["status"] == "ACTIVE"


def test_a_store_that_neuralmind_has_open_is_read_whole(billing):
    with open_store(billing) as db:
        db.execute("SELECT * FROM decisions").fetchall()
        record(billing, RATIONALE, "Invalidated: still in the log")
        billing.cli("import", "neuralmind")
    assert billing.only()["reason"] == "still in the log"


@pytest.mark.parametrize(("content", "cause"), [(None, "there is no"), (b"junk" * 99, "is not a")])
def test_a_missing_or_foreign_store_is_refused(billing, content, cause):
    if content:
        billing.write({"other.db": content})
    done = billing.cli("import", "neuralmind", "other.db", check=False)
    assert done.returncode == 1 and cause in done.stderr
