"""What the worktrees of a clone share, and that each still answers as a fresh clone would."""

import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.repos import FEES, Repo
from support.sandbox import Sandboxed

ADR = "# 1. {}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will, because we must.\n"
STEPS = {f"m{n}.py": f"def step_{n}():\n    return {n}\n" for n in range(60)}


@pytest.fixture
def graded(billing):
    billing.commit("x\n\nDecision: many steps", STEPS)
    billing.commit("Floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.cli("scan", "--wait")
    billing.decisions()
    return billing


def linked(repo, name, *start):
    repo.git("worktree", "add", "-q", "--detach", repo.path.with_name(name), *start)
    return Repo(repo.path.with_name(name))


def afresh(repo):
    return repo.clone(repo.path.with_name(f"{repo.path.name}-clone")).decisions()


def git_calls(repo, *arguments, **env):
    trace = repo.path.with_name("trace")
    trace.write_text("")
    repo.cli(*arguments, env={"GIT_TRACE": str(trace), **env})
    return trace.read_text()


def knows_the_steps(repo):
    asked = '{"prompt": "drop step_7"}'
    return "many steps" in repo.run("neuro-decisions-agent-hook", "claude", input=asked).stdout


def test_a_new_worktree_reads_no_file_and_no_commit_again(graded):
    new = linked(graded, "new")
    calls = git_calls(new, "query", "--json")
    assert "cat-file" not in calls
    assert calls.count("rev-list") == calls.count(f"^{new.git('rev-parse', 'HEAD')}")
    assert knows_the_steps(new)
    assert new.decisions() == graded.decisions()


def test_all_that_a_new_worktree_finds_is_new_to_it_and_none_is_anothers_draft(graded):
    graded.commit("Record", {"docs/adr/0001-kept.md": ADR.format("Kept")})
    graded.write({"docs/adr/0002-draft.md": ADR.format("Draft")})
    assert graded.json("scan")["total"] == 4
    new = linked(graded, "new")
    assert [(s["total"], s["new"]) for s in (new.json("scan"), new.json("scan"))] == [
        (3, 3),
        (3, 0),
    ]
    assert new.decisions() == afresh(new)


def test_what_was_worked_out_outlives_its_worktree(graded):
    first = linked(graded, "first")
    first.commit("Ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    expected, head = first.decisions(), first.git("rev-parse", "HEAD")
    graded.git("worktree", "remove", first.path)
    (graded.path / ".git/neuro-decisions/index.db").unlink()
    second = linked(graded, "second", head)
    assert "cat-file" not in git_calls(second, "query", "--json")
    assert knows_the_steps(second)
    assert second.decisions() == expected


def test_worktrees_on_different_branches_work_at_once(graded):
    each = [linked(graded, f"w{n}", f"HEAD~{n}") for n in range(4)]
    each[0].commit("Move", {"src/fees.ts": None, "src/money.ts": f"// money\n{FEES}"})
    each[1].commit("Trunc", {"src/fees.ts": FEES.replace("Math.round", "Math.trunc")})
    each[3].git("switch", "-q", "--orphan", "pages")
    each[3].commit("x\n\nDecision: pages apart", {"index.html": "<p>\n"})
    expected = list(map(afresh, each))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Repo.decisions, each * 2)) == expected * 2


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(4).randbytes(len(data)),
    "garbage after the header": lambda data: data[:4096] + b"\xa5" * (len(data) - 4096),
    "another table": lambda data: data.replace(b"seal INTEGER", b"se\xffl INTEGER"),
    "another grade": lambda data: data.replace(b'"direct"', b'"direly"'),
    "bytes that are no text": lambda data: data.replace(b'"direct"', b"\xff" * 8),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_changes_no_answer_and_is_mended(graded, damage):
    expected, file = graded.decisions(), graded.path / ".git/neuro-decisions/cache.db"
    damaged = DAMAGE[damage](file.read_bytes())
    assert damaged != file.read_bytes()
    file.write_bytes(damaged)
    assert graded.decisions() == expected
    assert "cat-file" not in git_calls(graded, "query", "--json")


@pytest.mark.parametrize("damage", ["truncated", "garbage", "garbage after the header", "a page"])
def test_a_damaged_index_is_not_copied(graded, damage):
    expected, file = graded.decisions(), graded.path / ".git/neuro-decisions/index.db"
    harm = DAMAGE.get(damage, lambda data: data[:8192] + b"\xa5" * 4096 + data[12288:])
    file.write_bytes(harm(file.read_bytes()))
    new = linked(graded, "new")
    assert new.decisions() == expected
    assert "sound and current" in new.cli("doctor").stdout


def test_a_cache_that_another_process_is_writing_holds_nobody_up(graded):
    graded.commit("Ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    with contextlib.closing(sqlite3.connect(graded.path / ".git/neuro-decisions/cache.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        assert graded.decisions() == afresh(graded)


def test_a_rebuild_works_everything_out_again(graded):
    graded.cli("scan", "--rebuild")
    assert not knows_the_steps(graded)
    assert "cat-file" in git_calls(graded, "query", "--json")


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
def test_a_new_worktree_of_a_read_only_git_directory_shares_too(graded, tmp_path):
    new, later = linked(graded, "new"), linked(graded, "later")
    later.commit("Ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    expected, files = afresh(later), sorted(os.listdir(graded.path / ".git/neuro-decisions"))
    subprocess.run(["chmod", "-R", "a-w", graded.path / ".git"], check=True)
    try:
        assert "cat-file" not in git_calls(Sandboxed(new.path), "query", "--json")
        assert knows_the_steps(Sandboxed(new.path))
        assert Sandboxed(later.path).decisions() == expected
        assert "cat-file" not in git_calls(Sandboxed(later.path), "query", "--json")
    finally:
        subprocess.run(["chmod", "-R", "u+w", graded.path / ".git"], check=True)
    assert sorted(os.listdir(graded.path / ".git/neuro-decisions")) == files
