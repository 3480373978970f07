"""On a full disk, a command that fails has changed nothing, or says what it changed."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

PRIVATE = ["unshare", "--map-root-user", "--mount"]
PAGE = 4096
STORES = ".git/neuro-decisions"
ADMISSIONS = ("This was done before that", "is incomplete")
REFUSED, PARTLY, DONE = (1, False), (1, True), (0, True)  # the exit code, and whether it wrote
# What comes of each, by the pages that are left free.
COMMANDS = {
    "add Queues --decision=because --dir=docs/decisions/new": {0: REFUSED, 1: DONE},
    "edit ADR-1 --context=more": {0: REFUSED},
    "delete ADR-1": {1: REFUSED},
    "approve ADR-2 ADR-3": {1: REFUSED},
    "approve ADR-2 --commit": {1: REFUSED},
    "invalidate ADR-1 --reason=no": {0: REFUSED, 24: DONE},
    "backfill --record": {1: PARTLY},
    "init-hook": {1: PARTLY},
    "dashboard --export=site": {0: REFUSED, 3: PARTLY},
}


def state():
    """The user's files, HEAD, the hooks and the verdicts."""
    kept = [p for p in Path().rglob("*") if p.parts[0] != ".git" or "hooks" in p.parts]
    files = {str(p): p.is_file() and p.read_text() for p in (*kept, Path(".git/info/exclude"))}
    with contextlib.closing(sqlite3.connect(f"{STORES}/status.db")) as db:
        rows = [line for line in db.iterdump() if line.startswith("INSERT")]
    return files, rows, subprocess.getoutput("git rev-parse HEAD; git diff --cached --name-only")


def on_a_small_disk(disk, command, pages):
    """Runs in a mount namespace, with the repository, home and temporary folder on one disk."""
    source = os.getcwd()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], check=True)
    os.chdir(shutil.copytree(source, f"{disk}/repo"))
    if not command.startswith("invalidate"):  # or the index would take the pages that are left
        shutil.rmtree(STORES)
        os.symlink(Path(source, STORES), STORES)
    before = state()
    Path(disk, "filler").write_bytes(bytes(shutil.disk_usage(disk).free - int(pages) * PAGE))
    env = os.environ | dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME"), disk)
    done = subprocess.run(["neuro-decisions", *command.split()], env=env, capture_output=True)
    Path(disk, "filler").unlink()
    after = state()
    emptied = [name for name, text in after[0].items() if text == ""]
    print(json.dumps([done.returncode, done.stderr.decode(), after != before, emptied]))


@pytest.fixture
def records(billing):
    proposed = "status: proposed\nrelates_to: [ADR-1]"
    for number, fields in enumerate(("status: accepted", proposed, proposed), 1):
        text = f"---\n{fields}\n---\n# Rule {number}\n\n## Decision\n\nIt is cheap.\n"
        billing.write({f"docs/decisions/000{number}-rule.md": text})
    for name, reason in (("cache", "the lookups were slow"), ("retry", "the bank drops calls")):
        billing.commit(
            f"Use a {name} instead of a loop\n\nWe chose it because {reason}.", {name: name}
        )
    billing.cli("log", "goal", "Bill in yen")
    return billing


@pytest.mark.parametrize("command", COMMANDS)
def test_on_a_full_disk_a_command_tells_the_truth(records, tmp_path, command):
    (disk := tmp_path / "disk").mkdir()
    probe = [*PRIVATE, "mount", "-t", "tmpfs", "tmpfs", disk]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    for pages, outcome in COMMANDS[command].items():
        report = records.run(*PRIVATE, sys.executable, __file__, disk, command, pages).stdout
        code, said, changed, emptied = json.loads(report)
        assert "Traceback" not in said and not emptied, said
        assert any(words in said for words in ADMISSIONS) == (outcome == PARTLY), said
        assert (code, changed) == outcome, said


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "deed"),
    [
        ("add Queues --json", "wrote docs/decisions/0001-queues.md"),
        ("log goal Yen", "recorded it in status.db"),
        ("invalidate $1 --reason=no --commit", "made commit"),
    ],
)
def test_when_only_the_answer_cannot_be_written_the_error_says_what_was_done(
    billing, command, deed
):
    line = f"neuro-decisions {command} > /dev/full"
    done = billing.run("sh", "-c", line, "sh", billing.only()["id"], check=False)
    assert done.returncode == 1
    assert f"This was done before that, and stands: {deed}" in done.stderr


if __name__ == "__main__":
    on_a_small_disk(*sys.argv[1:])
