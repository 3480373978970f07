"""The detached process: there is one, it keeps out of the way, and its work is never forgotten."""

import contextlib
import os
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.repos import FEES, Repo

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="needs /proc")

ON = {"NEURO_DECISIONS_BACKGROUND": "1"}
STEPS = {f"m{n}.py": f"def step_{n}():\n    return {n}\n" for n in range(60)}


def workers(repo):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            command = (process / "cmdline").read_bytes()
            if b"upkeep.worker" in command and bytes(repo.path) in command:
                # Between its fork and its exec, a git that it starts looks like it.
                found += {int(process.name)} & {os.getsid(int(process.name))}
    return found


def ended(repo):
    for _ in range(1200):
        if not workers(repo):
            return True
        time.sleep(0.05)
    return False


def kill(repo):
    for worker in workers(repo):
        os.kill(worker, signal.SIGKILL)
    assert ended(repo)


def prompt(repo, **env):
    asked = '{"prompt": "drop step_7"}'
    return repo.run("neuro-decisions-agent-hook", "claude", input=asked, env=env).stdout


def findings(repo, **env):
    return {f["check"]: f for f in repo.json("doctor", env=env, check=False)["checks"]}


def store(repo):
    return Path(repo.git("rev-parse", "--absolute-git-dir"), "neuro-decisions")


@contextlib.contextmanager
def held_up(repo):
    """The process can read this worktree's index, and waits to write to it."""
    with contextlib.closing(sqlite3.connect(store(repo) / "index.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@pytest.fixture
def unread(repo):
    """Scanned, with more definitions than a scan reads."""
    repo.commit("x\n\nDecision: many steps", STEPS)
    repo.cli("scan")
    yield repo
    kill(repo)


def linked(repo, name):
    repo.git("worktree", "add", "-q", repo.path.with_name(name))
    return Repo(repo.path.with_name(name))


def test_events_that_give_up_together_leave_one_process_of_low_priority(unread):
    unread.commit("later")
    with held_up(unread), ThreadPoolExecutor(14) as pool:
        asking = [
            pool.submit(prompt, unread, NEURO_DECISIONS_HOOK_SECONDS="0", **ON) for _ in range(14)
        ]
        assert {each.result() for each in asking} == {""}
        (worker,) = workers(unread)
        assert os.getpriority(os.PRIO_PROCESS, worker) >= 10
    assert ended(unread)
    assert "many steps" in prompt(unread)


@pytest.mark.parametrize("by", ["hook", "command"])
def test_a_killed_process_is_resumed_with_head_where_it_was(unread, by):
    with held_up(unread):
        assert prompt(unread, **ON) == ""
        assert workers(unread)
        kill(unread)
    prompt(unread, **ON) if by == "hook" else unread.cli("list", env=ON)
    assert ended(unread)
    assert "many steps" in prompt(unread, **ON)
    assert not workers(unread)
    assert "background" not in findings(unread)


def test_doctor_says_what_is_unfinished_and_why(unread):
    found = findings(unread)
    assert "unfinished" in found["index.db"]["detail"]
    assert found["background"]["state"] == "warning"
    assert found["background"]["detail"] == (
        "NEURO_DECISIONS_BACKGROUND=0 keeps it off; left: the definitions of 1 commit to read"
    )
    with held_up(unread):
        assert findings(unread, **ON)["background"]["detail"].startswith("running; left: the def")
    assert ended(unread)
    assert "sound and current" in findings(unread)["index.db"]["detail"]


def test_one_that_keeps_dying_is_given_a_rest(unread):
    started = 0
    with held_up(unread):
        for _ in range(7):
            prompt(unread, **ON)
            started += len(workers(unread))
            kill(unread)
        assert started == 5
        assert "5 times in a row" in findings(unread, **ON)["background"]["detail"]
        earlier = time.time() - 61
        os.utime(store(unread) / "unfinished/main", (earlier, earlier))
        prompt(unread, **ON)
        assert workers(unread)
        kill(unread)
    unread.cli("scan", "--wait", env=ON)
    assert "background" not in findings(unread, **ON)


def test_one_process_serves_every_worktree_and_outlives_one_that_is_removed(unread):
    others = [linked(unread, name) for name in ("kept", "removed")]
    others[0].commit("y\n\nDecision: steps again", {n: f"{t}    pass\n" for n, t in STEPS.items()})
    with held_up(unread):
        for each in (unread, *others):
            each.cli("scan", env=ON)
        assert len(workers(unread)) == 1
        unread.git("worktree", "remove", others[1].path)
    assert ended(unread)
    assert "steps again" in prompt(others[0])
    assert "steps again" not in prompt(unread)
    assert os.listdir(unread.path / ".git/worktrees") == ["kept"]
    assert os.listdir(store(unread) / "unfinished") == []
    assert not (store(unread) / "hooks.log").exists()


def test_a_note_that_cannot_be_read_is_written_again(unread):
    unread.write({".git/neuro-decisions/unfinished/main": "[[1"})
    prompt(unread, **ON)
    assert ended(unread)
    assert "many steps" in prompt(unread)


def test_a_grade_that_an_agents_hook_cannot_make_is_left_to_it_once(billing):
    billing.commit(
        "Grow", {"src/fees.ts": FEES.replace("round(", "floor(") + f"// {'x' * (5 << 20)}\n"}
    )
    billing.cli("scan")
    asked = '{"prompt": "simplify roundFee"}'

    def told():
        return billing.run("neuro-decisions-agent-hook", "claude", input=asked, env=ON).stdout

    assert "STALE" in told()
    assert workers(billing)
    assert ended(billing)
    assert "STALE" in told()
    assert not workers(billing)
