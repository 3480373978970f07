"""What a released version stored opens whole. Never edit a fixture to make these pass."""

import contextlib
import json
import shutil
import sqlite3
import sys

import pytest
from sqlite_utils import Database

from neuro_decisions.store.local import file_format
from neuro_decisions.store.local.migrations import MIGRATIONS
from support.repos import FIXTURES, Repo

STORES = FIXTURES / "stores"
KEPT = ("id", "status", "reason", "verdicts", "journal", "suggestions", "approval")
A_LATER_VERSION = """
from neuro_decisions.store.local import migrations, file_format
file_format.VERSION += 1
migrations.MIGRATIONS(name="later")(lambda db: db.table("journal").add_column("later", str))
from neuro_decisions.cli import main
main()
"""


@pytest.fixture(params=sorted(STORES.glob("format-*")), ids=lambda path: path.name)
def kept(request):
    return request.param


@pytest.fixture
def clone(kept, tmp_path):
    """The history that the fixture was made in, with no store."""
    repo = Repo.create(tmp_path / "clone", "--object-format=sha1")
    repo.git("fast-import", "--quiet", input=(kept / "history.fi").read_text(encoding="utf-8"))
    repo.git("reset", "-q", "--hard")
    return repo


@pytest.fixture
def old(kept, clone):
    store(clone).parent.mkdir()
    shutil.copyfile(kept / "status.db", store(clone))
    return clone


def store(repo):
    return repo.path / ".git/neuro-decisions/status.db"


def schema(repo):
    with contextlib.closing(sqlite3.connect(store(repo))) as db:
        rows = db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {"".join(filter(str.isalnum, sql)) for (sql,) in rows}


def less_new_fields(now, then):
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: less_new_fields(now[key], then[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(less_new_fields, now, then))
    return now


def assert_whole(exported, kept):
    def by_id(text):
        records = map(json.loads, text.splitlines())
        return {r["id"]: {key: r[key] for key in KEPT if key in r} for r in records}

    then = by_id((kept / "export.jsonl").read_text())
    assert less_new_fields(by_id(exported), then) == then


def test_every_format_has_a_fixture():
    migrations = MIGRATIONS.pending(Database(memory=True))
    formats = {f"format-{number}" for number in range(1, len(migrations) + 1)}
    assert {path.name for path in STORES.glob("format-*")} == formats
    assert len(migrations) == file_format.VERSION


def test_an_old_store_opens_with_every_verdict_and_entry(old, kept):
    assert_whole(old.cli("export").stdout, kept)


def test_its_verdicts_and_journal_still_mean_what_they_did(old):
    (choice,) = old.json("log", "--type", "decision")
    assert old.json("show", choice["promoted_to"])["status"] == "PROPOSED"
    assert old.cli("promote", choice["id"]).stdout.endswith("Rejected: Floats | they drift\n")
    pulse = old.json("pulse")
    assert [pulse[n] for n in ("active_goals", "pending_actions", "completed_outcomes")] == [
        1,
        1,
        1,
    ]
    old.git("switch", "-q", "topic")
    assert old.json("query", "retry", "--status", "ALL")[0]["reason"] == "made on another branch"
    old.commit("Change fees", {"src/fees.ts": "gone\n"})
    assert old.json("why", "roundFee")[0]["status"] == "STALE"


def test_an_old_store_takes_new_writes_and_ends_with_the_schema_of_a_new_one(old, kept, repo):
    for each in (old, repo):
        each.cli("log", "goal", "Something new")
    assert schema(old) == schema(repo)
    assert_whole(old.cli("export").stdout, kept)


def test_an_old_export_imports_whole(clone, kept):
    clone.cli("import", kept / "export.jsonl")
    assert_whole(clone.cli("export").stdout, kept)


def test_a_read_migrates_an_old_store_and_keeps_everything(old, kept):
    before = schema(old)
    assert_whole(old.run(sys.executable, "-c", A_LATER_VERSION, "export").stdout, kept)
    assert schema(old) != before
