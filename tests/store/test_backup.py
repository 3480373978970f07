"""The backup never loses a row, and `doctor --fix` leaves all that either copy held."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from neuro_decisions.model.identity import decision_id
from support.mcp_client import connected
from support.repos import FIXTURES, RATIONALE, Repo

ID = decision_id(RATIONALE)
TABLES = ("verdicts", "journal", "journal_changes", "suggestions", "approvals")
KEPT = FIXTURES / "stores"


def store(repo, suffix=""):
    return repo.path / f".git/neuro-decisions/status.db{suffix}"


def rows(path):
    """In their order, without the numbers that give it."""
    with closing(sqlite3.connect(path)) as db:
        return {t: [r[1:] for r in db.execute(f"SELECT * FROM {t} ORDER BY 1")] for t in TABLES}


def change(path, *statements):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(";".join(statements))


def finding(repo, *options):
    report = repo.json("doctor", *options, check=False)
    return next(check for check in report["checks"] if check["check"] == "status.db")


@pytest.fixture
def full(tmp_path):
    """A clone with every kind of row, and a backup of them."""
    repo = Repo.create(tmp_path / "clone", "--object-format=sha1")
    history = (KEPT / "format-2/history.fi").read_text(encoding="utf-8")
    repo.git("fast-import", "--quiet", input=history)
    repo.git("reset", "-q", "--hard")
    store(repo).parent.mkdir()
    for suffix in ("", ".backup"):
        shutil.copyfile(KEPT / "format-2/status.db", store(repo, suffix))
    assert all(rows(store(repo)).values())
    return repo


def without_the_last(table):
    return lambda path: change(
        path, f"DELETE FROM {table} WHERE rowid = (SELECT max(rowid) FROM {table})"
    )


def replacing(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


LOSSES = {
    "missing": lambda path: path.unlink(),
    "emptied": lambda path: change(path, *(f"DELETE FROM {table}" for table in TABLES)),
    **{f"older {table}": without_the_last(table) for table in TABLES},
    "before a dismissal": lambda path: change(path, "UPDATE suggestions SET dismissed = 0"),
    "a changed word": replacing(b"Bill in yen", b"Bill in yeX"),
    "a broken verdict": replacing(b'"baseline"', b'"baseXine"'),
}
DAMAGE = {
    "zero bytes": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "garbage": lambda path: path.write_bytes(b"garbage" * 999),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_write_after_a_loss_keeps_the_backup_and_the_fix_keeps_both(full, loss):
    before = rows(store(full))
    LOSSES[loss](store(full))
    full.cli("log", "observation", "Written since")
    backed_up = rows(store(full, ".backup"))
    assert "Written since" in backed_up["journal"][-1]
    assert backed_up == before | {"journal": [*before["journal"], backed_up["journal"][-1]]}
    assert finding(full)["state"] == "problem"
    assert finding(full, "--fix")["state"] == "ok"
    assert rows(store(full)) == rows(store(full, ".backup")) == backed_up


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_restored_and_kept(full, damage):
    before = rows(store(full))
    DAMAGE[damage](store(full))
    damaged = store(full).read_bytes()
    assert "doctor --fix" in full.cli("log", "goal", "Refused", check=False).stderr
    assert "status.db.saved-1" in full.cli("doctor", "--fix").stdout
    assert rows(store(full)) == rows(store(full, ".backup")) == before
    assert store(full, ".saved-1").read_bytes() == damaged


@pytest.mark.parametrize("damage", ["zero bytes", "a broken verdict"])
def test_a_damaged_backup_is_kept_and_made_again(full, damage):
    before = rows(store(full))
    (DAMAGE | LOSSES)[damage](store(full, ".backup"))
    damaged = store(full, ".backup").read_bytes()
    assert "status.db.backup is damaged" in finding(full)["detail"]
    assert finding(full, "--fix")["state"] == "ok"
    assert rows(store(full)) == rows(store(full, ".backup")) == before
    assert store(full, ".backup.saved-1").read_bytes() == damaged


def test_what_a_damaged_store_has_beyond_its_backup_is_saved(full):
    before = rows(store(full))
    without_the_last("journal")(store(full, ".backup"))
    LOSSES["a broken verdict"](store(full))
    full.cli("doctor", "--fix")
    assert rows(store(full)) == before


def test_with_no_backup_the_fix_says_that_some_may_be_lost(full):
    before = rows(store(full))
    store(full, ".backup").unlink()
    LOSSES["a broken verdict"](store(full))
    assert "some may be lost" in full.json("doctor", "--fix")["fixed"][0]
    assert rows(store(full))["journal"] == before["journal"]


def test_a_backup_that_is_behind_is_a_warning(full):
    before = rows(store(full))
    without_the_last("journal")(store(full, ".backup"))
    found = finding(full)
    assert (found["state"], "behind by 1 journal entry" in found["detail"]) == ("warning", True)
    full.cli("doctor", "--fix")
    assert rows(store(full)) == rows(store(full, ".backup")) == before
    assert full.json("doctor", "--fix")["fixed"] == []


def test_a_missing_store_is_told_of_and_a_later_verdict_still_wins(billing):
    billing.cli("invalidate", ID, "--reason", "the first")
    store(billing).unlink()
    assert finding(billing)["detail"] == "missing, but status.db.backup holds 1 verdict"
    assert "has lost 1 verdict" in billing.cli("list").stderr
    with connected(billing.path) as agent:
        assert "has lost 1 verdict" in agent.call("why", question="roundFee")["warnings"][0]
    billing.cli("invalidate", ID, "--reason", "the second")
    billing.cli("doctor", "--fix")
    assert billing.only()["reason"] == "the second"
    assert billing.json("undo", ID)["reason"] == "the first"
    assert billing.json("undo", ID)["status"] == "ACTIVE"
    assert finding(billing)["state"] == "ok"


def test_the_backup_of_an_earlier_format_is_restored(full):
    store(full).unlink()
    shutil.copyfile(KEPT / "format-1/status.db", store(full, ".backup"))
    full.cli("doctor", "--fix")
    exported = map(json.loads, (KEPT / "format-1/export.jsonl").read_text().splitlines())
    given = {verdict["uid"] for record in exported for verdict in record["verdicts"]}
    assert {row[0] for row in rows(store(full))["verdicts"]} == given


def test_the_backup_of_a_newer_version_is_left_alone(full):
    store(full).unlink()
    change(store(full, ".backup"), "PRAGMA user_version = 99")
    before = store(full, ".backup").read_bytes()
    full.cli("log", "goal", "Written since")
    assert "newer version" in finding(full, "--fix")["detail"]
    assert store(full, ".backup").read_bytes() == before
