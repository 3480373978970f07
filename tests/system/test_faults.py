"""Kills, full disks, crowds and damage: no verdict is lost, and no git command fails."""

import concurrent.futures
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from neuro_decisions.model.identity import decision_id
from support.repos import FEES, RATIONALE

ID = decision_id(RATIONALE)


def store(repo, name):
    return repo.path / ".git/neuro-decisions" / name


def lengthen(repo, commits):
    """Adds commits that each carry a decision, and returns their ids."""
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n\n"]
    for n in range(commits):
        message = f"change {n}\n\nDecision: choice {n}\nSubjects: name_{n}\n"
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.com> {1_800_000_000 + n} +0000\n"
            f"data {len(message)}\n{message}M 100644 inline f{n % 200}\ndata {len(str(n))}\n{n}\n"
        )
    repo.git("fast-import", "--quiet", input="".join(stream))
    repo.git("reset", "-q", "--hard")
    return [decision_id(f"choice {n}") for n in range(commits)]


def kill_at_work(repo, command, sign, delay):
    """Kills a command soon after `sign` shows that it has begun to write. True if it was alive."""
    with subprocess.Popen(command, cwd=repo.path, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None and not sign():
            time.sleep(0.0002)
        time.sleep(delay)
        child.kill()
    assert child.returncode in (0, -signal.SIGKILL)
    return child.returncode != 0


def retracted(repo):
    return {decision["id"] for decision in repo.json("query", "--status", "INVALIDATED")}


def test_a_scan_killed_at_any_moment_leaves_the_same_answers(billing):
    lengthen(billing, 1500)
    billing.cli("invalidate", ID, "--reason", "no")
    expected = billing.json("scan") | {"new": None}
    chance, killed = random.Random(1), 0
    for attempt in range(8):
        if attempt % 2:
            store(billing, "index.db").unlink()
        writing = store(billing, "index.db-wal").exists
        command = ["neuro-decisions", "scan", "--rebuild"]
        killed += kill_at_work(billing, command, writing, chance.uniform(0, 0.3))
        assert billing.json("scan") | {"new": None} == expected
    assert killed


def test_a_killed_verdict_is_whole_or_absent_and_loses_no_other(billing):
    chance, kept, killed = random.Random(2), set(), 0
    journals = [store(billing, name) for name in ("status.db-journal", "status.db.new")]
    for decision in lengthen(billing, 12):
        command = ["neuro-decisions", "invalidate", decision, "--reason", "no"]
        died = kill_at_work(
            billing, command, lambda: any(j.exists() for j in journals), chance.uniform(0, 0.01)
        )
        now = retracted(billing)
        assert now == kept | {decision} or (died and now == kept)
        billing.cli(*command[1:])
        kept, killed = kept | {decision}, killed + died
    assert retracted(billing) == kept
    assert killed


# The next version of the program: this one, with one more migration, and a long one.
NEXT_VERSION = """
import sys
from neuro_decisions.store.local import migrations, file_format

@migrations.MIGRATIONS()
def migration(db):
    db.table("verdicts").add_column("note", str)
    for number in range(30):
        db.table("filler").insert_all({"text": "x" * 2000} for _ in range(100))

file_format.VERSION += 1
from neuro_decisions.cli import main
main()
"""


def test_a_killed_migration_leaves_the_old_store_or_the_new(billing):
    billing.cli("invalidate", ID, "--reason", "no")
    original = store(billing, "status.db").read_bytes()
    upgraded = [sys.executable, "-c", NEXT_VERSION, "query", "--status=INVALIDATED", "--json"]
    chance, killed = random.Random(3), 0
    for _ in range(5):
        store(billing, "status.db").write_bytes(original)
        migrating = store(billing, "status.db-journal").exists
        killed += kill_at_work(billing, upgraded, migrating, chance.uniform(0, 0.1))
        assert json.loads(billing.run(*upgraded).stdout)[0]["reason"] == "no"
        with closing(sqlite3.connect(store(billing, "status.db"))) as db:
            assert db.execute("SELECT count(*) FROM filler").fetchone() == (3000,)
    assert killed


def test_a_store_from_a_newer_version_is_refused_untouched(billing):
    billing.cli("invalidate", ID, "--reason", "no")
    billing.run(sys.executable, "-c", NEXT_VERSION, "scan")
    before = store(billing, "status.db").read_bytes()
    for command in (("why", "roundFee"), ("restore", ID), ("scan", "--rebuild")):
        done = billing.cli(*command, check=False)
        assert (done.returncode, "newer version" in done.stderr) == (1, True)
    assert store(billing, "status.db").read_bytes() == before


FULL_DISK = """
set -e
mv .git/neuro-decisions .git/saved
mkdir .git/neuro-decisions
mount -t tmpfs -o size=1m tmpfs .git/neuro-decisions
cp .git/saved/* .git/neuro-decisions
cat /dev/zero > .git/neuro-decisions/filler 2>/dev/null || true
git commit -qam edit
neuro-decisions query --status ALL --json > ../answer.json
if neuro-decisions restore "$1" 2> ../refusal; then exit 9; fi
rm .git/neuro-decisions/filler
cp .git/neuro-decisions/* .git/saved
"""


def test_on_a_full_disk_commits_and_reads_work_and_a_verdict_is_refused(billing, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    probe = [*private, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    billing.cli("init-hook")
    billing.cli("invalidate", ID, "--reason", "no")
    billing.write({"src/fees.ts": "changed"})
    billing.run(*private, "sh", "-c", FULL_DISK, "sh", ID)
    assert json.loads((tmp_path / "answer.json").read_text())[0]["reason"] == "no"
    assert "nothing was changed" in (tmp_path / "refusal").read_text()
    os.replace(billing.path / ".git/saved", store(billing, ""))
    assert retracted(billing) == {ID}


def test_when_no_file_can_grow_reads_work_and_a_verdict_is_refused(billing):
    billing.cli("invalidate", ID, "--reason", "no")
    lengthen(billing, 20)
    limited = ["sh", "-c", 'ulimit -f 8; exec neuro-decisions "$@"', "sh"]
    assert json.loads(billing.run(*limited, "scan", "--json").stdout)["total"] == 21
    refused = billing.run(*limited, "restore", ID, check=False)
    assert (refused.returncode, "nothing was changed" in refused.stderr) == (1, True)
    assert retracted(billing) == {ID}


def test_sixteen_processes_at_once_on_a_repository_with_no_index(billing):
    ids = lengthen(billing, 400)
    billing.cli("init-hook")
    shutil.rmtree(store(billing, ""))
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "roundFee", "cwd": str(billing.path)}

    def commits():
        for n in range(4):
            billing.commit(f"more\n\nDecision: during {n}", {f"during{n}": "1"})

    def verdict(decision):
        return lambda: billing.cli("invalidate", decision, "--reason", "no")

    def read():
        assert [d["id"] for d in billing.json("why", "roundFee")] == [ID]

    def agent():
        said = billing.run("neuro-decisions-agent-hook", "claude", input=json.dumps(prompt))
        assert said.stdout == "" or ID in said.stdout

    def git_hook():
        billing.run("neuro-decisions-git-hook", "post-commit")

    jobs = [commits, *map(verdict, ids[:6]), *[read, agent, git_hook] * 3]
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result(timeout=180)
    assert retracted(billing) == set(ids[:6])
    followed = billing.decisions()
    billing.cli("scan", "--rebuild")
    assert (billing.decisions(), len(followed)) == (followed, 405)


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(4).randbytes(len(data)),
    "garbage after the header": lambda data: data[:4096] + b"\xa5" * (len(data) - 4096),
    "garbage at the end": lambda data: data[: len(data) // 3].ljust(len(data), b"\xa5"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_rebuilds_itself(billing, damage):
    lengthen(billing, 50)
    billing.commit("edit", {"src/fees.ts": f"{FEES}// more\n"})
    expected = billing.decisions()
    sound = store(billing, "index.db").read_bytes()
    store(billing, "index.db").write_bytes(DAMAGE[damage](sound))
    assert billing.decisions() == expected
    store(billing, "index.db").write_bytes(DAMAGE[damage](sound))
    assert billing.json("invalidate", ID, "--reason", "no")["status"] == "INVALIDATED"


@pytest.mark.parametrize("damage", [name for name in DAMAGE if name != "garbage at the end"])
def test_a_damaged_status_store_is_left_alone_and_can_be_recovered(billing, damage):
    billing.cli("invalidate", ID, "--reason", "no")
    damaged = DAMAGE[damage](store(billing, "status.db").read_bytes())
    store(billing, "status.db").write_bytes(damaged)
    for command in (("why", "roundFee"), ("restore", ID), ("scan", "--rebuild")):
        done = billing.cli(*command, check=False)
        assert (done.returncode, "status.db.backup" in done.stderr) == (1, True)
    assert store(billing, "status.db").read_bytes() == damaged
    shutil.copy(store(billing, "status.db.backup"), store(billing, "status.db"))
    assert retracted(billing) == {ID}


@pytest.mark.parametrize("damage", [(b'"baseline"', b'"baseXine"'), (b'[{"path"', b'[{"path\0')])
def test_damage_inside_a_verdict_is_named_as_damage(billing, damage):
    billing.cli("restore", billing.only()["id"])
    store = billing.path / ".git/neuro-decisions/status.db"
    store.write_bytes(store.read_bytes().replace(*damage))
    done = billing.cli("why", "roundFee", check=False)
    assert (done.returncode, "status.db.backup" in done.stderr) == (1, True)
