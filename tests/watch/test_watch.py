import contextlib
import errno
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest
from watchdog.observers import Observer

from neuro_decisions.git.worktree import locate
from neuro_decisions.watch.follower import Follower
from neuro_decisions.watch.interest import MOST_SINGLE_FOLDERS
from support.repos import FEES, RATIONALE, STORY, Repo
from support.running import running

FLOORED = FEES.replace("Math.round", "Math.floor")
APPENDED = FEES + "\nexport const currency = 'EUR';\n"
ADR = "# 1. Use Postgres\n\n## Status\n\n{}\n\n## Decision\n\nWe keep invoices in {}.\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@contextlib.contextmanager
def watching(repo, *options, **how):
    with running(repo, "watch", "--json", *options, **how) as watch:
        watch.ready = watch.next("ready")
        yield watch


@pytest.fixture
def watch(billing):
    with watching(billing) as watch:
        yield watch


def names(events):
    return [event["event"] for event in events]


def up_to_a_marker(repo, watch):
    """Every event so far. What did not happen can only be seen by what happens after it."""
    repo.git("commit", "-q", "--allow-empty", "--only", "-m", "marker\n\nDecision: the marker")
    return watch.until("added")[:-2]


def test_it_starts_by_saying_what_it_follows(billing, watch):
    assert watch.ready["head"] == billing.git("rev-parse", "HEAD")
    assert (watch.ready["branch"], watch.ready["total"]) == ("main", 1)


def test_an_uncommitted_edit_is_warned_of_and_cleared_when_undone(billing, watch):
    billing.write({"src/fees.ts": FLOORED})
    warned = watch.next("drift")
    assert warned["decision"]["rationale"] == RATIONALE
    assert (warned["change"]["drift"], warned["change"]["line"]) == ("direct", 2)
    assert warned["change"]["files"] == ["src/fees.ts"]

    billing.git("checkout", "src/fees.ts")
    assert watch.next("clear")["decision"]["status"] == "ACTIVE"


def test_an_edit_made_before_it_started_is_warned_of(billing):
    billing.write({"src/fees.ts": FLOORED})
    with watching(billing) as watch:
        assert watch.next("drift")["change"]["drift"] == "direct"


def test_saving_again_warns_only_when_the_drift_changes(billing, watch):
    billing.write({"src/fees.ts": APPENDED})
    assert watch.next("drift")["change"]["drift"] == "incidental"
    billing.write({"src/fees.ts": FLOORED})
    assert watch.next("drift")["change"]["drift"] == "direct"
    for number in range(20):
        billing.write({"src/fees.ts": f"{FLOORED}// {number}\n"})
    assert up_to_a_marker(billing, watch) == []


def save_by_rename(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def save_with_a_backup(path, text):
    backup = path.rename(f"{path}~")
    path.write_text(text)
    backup.unlink()


def save_from_another_folder(path, text):
    (draft := path.parents[2] / "draft").write_text(text)
    draft.replace(path)


def replace_the_folder(path, text):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    path.write_text(text)


@pytest.mark.parametrize(
    "save", [save_by_rename, save_with_a_backup, save_from_another_folder, replace_the_folder]
)
def test_it_survives_however_a_file_is_saved(billing, watch, save):
    for _ in range(2):
        save(billing.path / "src/fees.ts", FLOORED)
        assert watch.next("drift")["change"]["drift"] == "direct"
        save(billing.path / "src/fees.ts", FEES)
        watch.next("clear")


def test_deleting_a_decided_file_is_drift_and_moving_it_with_git_is_not(billing, watch):
    billing.write({"src/fees.ts": None})
    assert watch.next("drift")["change"]["drift"] == "direct"
    billing.write({"src/rates.ts": FEES})
    billing.git("add", "-A")
    watch.next("clear")
    billing.write({"src/rates.ts": FLOORED})
    assert watch.next("drift")["change"]["files"] == ["src/rates.ts"]


def test_a_commit_changes_a_status_and_a_worse_one_changes_it_again(billing, watch):
    head = billing.commit("add a currency", {"src/fees.ts": APPENDED})
    assert watch.next("head")["head"] == head
    changed = watch.next("status")
    assert changed["from"] == {"status": "ACTIVE", "drift": None}
    assert changed["decision"]["stale"]["drift"] == "incidental"

    billing.commit("floor", {"src/fees.ts": FLOORED})
    changed = watch.next("status")
    assert changed["from"] == {"status": "STALE", "drift": "incidental"}
    assert changed["decision"]["stale"]["drift"] == "direct"


@pytest.mark.parametrize(
    "move",
    [
        ("reset", "--hard", "HEAD~"),
        ("reset", "--soft", "HEAD~"),
        ("switch", "--detach", "HEAD~"),
        ("switch", "-c", "team/old", "HEAD~"),
        ("update-ref", "refs/heads/main", "HEAD~"),
    ],
    ids=" ".join,
)
def test_it_follows_head_where_no_git_hook_would_run(billing, move):
    billing.git("pack-refs", "--all")
    with watching(billing) as watch:
        billing.git(*move)
        moved, removed = watch.until("removed")
        assert (moved["from"], moved["head"]) == (
            watch.ready["head"],
            billing.git("rev-parse", "@"),
        )
        assert removed["decision"]["rationale"] == RATIONALE


def test_a_branch_switch_is_no_edit_and_the_files_that_it_brings_are_followed(billing):
    billing.git("switch", "-c", "bare", "HEAD~")
    billing.git("switch", "-c", "floored", "main")
    billing.commit("floor", {"src/fees.ts": FLOORED})
    billing.git("switch", "main")
    with watching(billing, cwd="src") as watch:
        billing.git("switch", "floored")
        assert names(watch.until("status")) == ["head", "status"]
        billing.git("switch", "bare")
        assert names(watch.until("removed")) == ["head", "removed"]
        billing.git("switch", "main")
        assert names(watch.until("added")) == ["head", "added"]
        billing.write({"src/fees.ts": FLOORED})
        assert names(watch.until("drift")) == ["drift"]


def test_a_slow_checkout_is_not_taken_for_an_edit(billing):
    billing.commit("attributes", {".gitattributes": "*.slow filter=slow\n"})
    billing.git("switch", "-c", "floored")
    billing.commit("floor", {"src/fees.ts": FLOORED, "src/z.slow": "z\n"})
    billing.git("switch", "main")
    billing.git("config", "filter.slow.smudge", "sleep 2; cat")
    with watching(billing) as watch:
        billing.git("switch", "floored")
        assert names(watch.until("status")) == ["head", "status"]


def test_a_lock_that_git_left_long_ago_holds_nothing_up(billing, watch):
    billing.write({".git/index.lock": ""})
    os.utime(billing.path / ".git/index.lock", (0, 0))
    billing.write({"src/fees.ts": FLOORED})
    assert watch.next("drift")


def test_decision_files_are_followed_from_before_their_folder_exists(billing, watch):
    path = "docs/adr/0001-use-postgres.md"
    billing.write({path: ADR.format("Proposed", "Postgres")})
    assert watch.next("added")["decision"]["path"] == path
    billing.write({path: ADR.format("Accepted", "Postgres")})
    assert watch.next("status")["decision"]["status"] == "ACTIVE"
    billing.write({path: ADR.format("Accepted", "Postgres 17")})
    assert "Postgres 17" in watch.next("edited")["decision"]["rationale"]
    billing.write({path: None})
    assert watch.next("removed")["decision"]["path"] == path


def test_verdicts_given_elsewhere_are_seen(billing, watch):
    decision = billing.only()["id"]
    billing.cli("invalidate", decision, "--reason", "the ledger changed")
    assert watch.next("status")["decision"]["reason"] == "the ledger changed"
    billing.cli("restore", decision)
    assert watch.next("status")["decision"]["status"] == "ACTIVE"


def test_stale_when_silences_milder_edits(billing):
    billing.git("config", "decisions.staleWhen", "direct")
    with watching(billing) as watch:
        billing.write({"src/fees.ts": APPENDED})
        assert up_to_a_marker(billing, watch) == []
        billing.write({"src/fees.ts": FLOORED})
        assert watch.next("drift")["change"]["drift"] == "direct"


def test_it_follows_a_repository_from_before_its_first_commit(repo):
    with watching(repo) as watch:
        assert watch.ready["head"] is None
        repo.commit(STORY, {"src/fees.ts": FEES})
        watch.next("added")
        repo.write({"src/fees.ts": FLOORED})
        assert watch.next("drift")


def test_it_follows_a_linked_worktree(billing, tmp_path):
    billing.git("worktree", "add", "-b", "side", tmp_path / "side")
    side = Repo(tmp_path / "side")
    with watching(side) as watch:
        side.write({"src/fees.ts": FLOORED})
        watch.next("drift")
        side.commit("floor")
        assert watch.next("status")["decision"]["status"] == "STALE"


def test_it_follows_pushes_to_a_bare_repository(billing, tmp_path):
    with watching(billing.clone(tmp_path / "bare.git", "--bare")) as watch:
        billing.commit("floor", {"src/fees.ts": FLOORED})
        billing.git("push", tmp_path / "bare.git", "main")
        assert watch.next("status")["decision"]["status"] == "STALE"


def test_it_follows_a_repository_that_keeps_refs_in_a_reftable(tmp_path):
    if Repo(tmp_path).run("git", "init", "--ref-format=reftable", "r", check=False).returncode:
        pytest.skip("this git has no reftable")
    repo = Repo(tmp_path / "r")
    first = repo.commit("start")
    repo.commit(STORY, {"src/fees.ts": FEES})
    with watching(repo) as watch:
        repo.git("update-ref", "HEAD", first)
        assert watch.next("head")["head"] == first


def test_polling_sees_the_same(billing):
    with watching(billing, "--poll") as watch:
        billing.write({"src/fees.ts": APPENDED})
        watch.next("drift")
        billing.commit("add a currency")
        assert watch.next("status")["decision"]["status"] == "STALE"


def test_it_polls_when_the_system_has_no_watches_left(billing, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "schedule", full)
    with Follower(locate(str(billing.path))) as follower:
        views = follower.views()
        assert "polled" in next(views).warnings[0]
        next(views)
        billing.write({"src/fees.ts": APPENDED})
        assert any(view.edits for view in views)


def watched_inodes(watch):
    found = set()
    for info in Path(f"/proc/{watch.process.pid}/fdinfo").iterdir():
        with contextlib.suppress(FileNotFoundError):
            lines = [line for line in info.read_text().splitlines() if line.startswith("inotify")]
            found |= {int(line.split()[2].removeprefix("ino:"), 16) for line in lines}
    return found


@on_linux
@pytest.mark.parametrize("folders", [1, MOST_SINGLE_FOLDERS + 1])
def test_ignored_folders_are_not_watched(billing, folders):
    files = {f"lib/{n % 2}/part{n}/fees.ts": FEES for n in range(folders)}
    billing.commit("lib\n\nDecision: one folder a part", files | {".gitignore": "node_modules/\n"})
    ignored = ["node_modules/a", "lib/0/node_modules/b"]
    billing.write({f"{folder}/index.js": "" for folder in ignored})
    with watching(billing) as watch:
        if not (inodes := watched_inodes(watch)):
            pytest.skip("this kernel does not list a process's watches")
        assert (billing.path / "lib/0/part0").stat().st_ino in inodes
        assert not {(billing.path / folder).stat().st_ino for folder in ignored} & inodes
        billing.write({list(files)[-2:][0]: ""})
        assert watch.next("drift")["decision"]["rationale"] == "one folder a part"


def test_neither_idling_nor_unrelated_files_make_it_run_git(billing, tmp_path, monkeypatch):
    billing.commit("ignore", {".gitignore": "build/\n", "build/a.js": ""})
    trace = tmp_path / "trace"
    monkeypatch.setenv("GIT_TRACE", str(trace))
    with watching(billing):
        size = None
        while size != (size := trace.stat().st_size):
            time.sleep(2)
        billing.write({"build/a.js": "built", "build/deep/b.js": "", "src/.fees.ts.swp": ""})
        time.sleep(1)
        assert trace.stat().st_size == size


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_ends_cleanly_when_told_to(billing, watch, number):
    assert (watch.stop(number), watch.stderr) == (0, "")
    assert billing.git("status", "--porcelain") == ""


def test_it_ends_with_a_reason_when_the_repository_is_deleted(billing, watch):
    billing.path.joinpath(".git").rename(billing.path / "was-git")
    billing.write({"src/fees.ts": FLOORED})
    assert watch.wait() == 1
    assert "is gone" in watch.stderr


def test_a_lasting_failure_is_a_warning_and_it_carries_on(billing, watch):
    billing.write({".git/neuro-decisions/status.db": "not a database"})
    assert "status.db" in watch.next("warning")["message"]
    billing.write({".git/neuro-decisions/status.db": None, "src/fees.ts": FLOORED})
    assert watch.next("drift")


def test_head_is_still_followed_when_edits_cannot_be_read(billing):
    billing.git("config", "filter.broken.clean", "false")
    billing.git("config", "filter.broken.required", "true")
    billing.write({".gitattributes": "*.ts filter=broken\n", "src/fees.ts": APPENDED})
    with watching(billing) as watch:
        assert "edits cannot be checked" in watch.next("warning")["message"]
        billing.git("update-ref", "HEAD", "HEAD~")
        assert watch.next("removed")


def test_it_sees_a_rebase_through_its_conflict(billing):
    billing.git("branch", "side")
    billing.commit("floor", {"src/fees.ts": FLOORED})
    billing.git("switch", "side")
    billing.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    with watching(billing) as watch:
        assert billing.run("git", "rebase", "main", check=False).returncode == 1
        assert "warning" not in names(watch.until("drift"))
        billing.write({"src/fees.ts": FEES})
        billing.git("add", "-A")
        billing.git("rebase", "--continue")
        assert watch.next("status")["decision"]["status"] == "ACTIVE"


def test_people_read_inert_lines_and_only_the_first_of_a_flood(billing):
    with running(billing, "watch") as watch:
        assert "1 decision on main" in watch.line()
        billing.write({"src/fees.ts": FLOORED})
        assert "roundFee runs on each line" in watch.line()
        assert "direct, uncommitted: src/fees.ts:2" in watch.line()

        many = "".join(f"Decision: \x1b[2J number {n}\n" for n in range(9))
        billing.git("commit", "--allow-empty", "-m", f"many\n\n{many}")
        lines = [watch.line() for _ in range(7)]
    assert "… and 4 more" in lines[-1]
    assert "\x1b" not in "".join(lines)
