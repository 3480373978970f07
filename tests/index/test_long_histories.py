"""What a first scan of a long history leaves to the background, and that it gets done."""

import time

import pytest

from neuro_decisions.index.moves import LONG_HISTORY
from neuro_decisions.store.backlog import is_running
from support.repos import Repo


def pad(repo, commits):
    who = "committer A <a@example.com> 1772355600 +0000"
    stream = "from refs/heads/main^0\n".join(
        [f"commit refs/heads/main\n{who}\ndata 3\npad\n", "\n"]
    ) + f"commit refs/heads/main\n{who}\ndata 3\npad\n" * (commits - 1)
    repo.git("fast-import", "--quiet", input=stream)


def move(repo, old, new):
    repo.git("mv", old, new)
    repo.commit("move")


def files(repo):
    return {d["rationale"]: (d["status"], d["files"]) for d in repo.decisions()}


@pytest.fixture
def long(repo):
    repo.commit("x\n\nDecision: moved twice", {"a": "one\n"})
    repo.commit("x\n\nDecision: deleted", {"b": "two\n"})
    pad(repo, LONG_HISTORY // 2)
    move(repo, "a", "a2")
    repo.git("switch", "-qc", "topic")
    repo.commit("x\n\nDecision: moved before its merge", {"c": "three\n"})
    move(repo, "c", "c2")
    move(repo, "a2", "a3")
    repo.git("switch", "-q", "main")
    repo.commit("delete", {"b": None})
    repo.git("merge", "-q", "--no-edit", "topic")
    pad(repo, LONG_HISTORY // 2)
    return repo


def test_old_moves_are_followed_at_once(long):
    assert files(long) == {
        "moved twice": ("ACTIVE", ["a3"]),
        "moved before its merge": ("ACTIVE", ["c2"]),
        "deleted": ("STALE", ["b"]),
    }


@pytest.mark.parametrize("how", ["wait", "background"])
def test_a_path_that_was_deleted_twice_ends_at_its_newest_deletion(long, how):
    long.commit("again", {"b": "two\n"})
    move(long, "b", "b2")
    pad(long, 300)
    if how == "wait":
        long.cli("scan", "--wait")
    else:
        long.cli("scan", env={"NEURO_DECISIONS_BACKGROUND": "1"})
        for _ in range(600):
            running = is_running(long.path / ".git/neuro-decisions")
            if files(long)["deleted"][0] == "ACTIVE" and not running:
                break
            time.sleep(0.1)
    assert files(long)["deleted"] == ("ACTIVE", ["b2"])


def test_scan_wait_reads_every_definition(repo):
    code = {f"m{n}.py": f"def step_{n}():\n    return {n}\n" for n in range(60)}
    repo.commit("x\n\nDecision: many steps", code)
    repo.cli("scan", "--wait")
    said = repo.run("neuro-decisions-agent-hook", "claude", input='{"prompt": "drop step_7"}')
    assert "many steps" in said.stdout


def test_a_verified_move_serves_every_worktree_in_which_no_commit_overtook_it(long):
    first, second = (Repo(long.path.with_name(name)) for name in ("first", "second"))
    for each in (first, second):
        long.git("worktree", "add", "-q", each.path)
    second.commit("later")
    long.commit("again", {"b": "two\n"})
    move(long, "b", "b2")
    pad(long, 300)
    long.cli("scan")
    for each in (first, second):
        each.cli("scan")
    first.cli("scan", "--wait")
    trace = long.path.with_name("trace")
    second.cli("scan", "--wait", env={"GIT_TRACE": str(trace)})
    assert trace.read_text().count("diff-tree") == 1
    assert files(second)["deleted"] == ("STALE", ["b"])
    assert files(long)["deleted"] == ("STALE", ["b"])  # as guessed
    long.cli("scan", "--wait")
    assert files(long)["deleted"] == ("ACTIVE", ["b2"])
