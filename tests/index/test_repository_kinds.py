"""The same answers in every kind of repository, in every state, under any git config."""

import shutil
import subprocess

import pytest

from support.repos import FEES, RATIONALE, STORY, Repo
from support.sandbox import Sandboxed

EDITED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
GIT = tuple(map(int, subprocess.getoutput("git version").split()[2].split(".")[:2]))
EXPECTED = [
    ("moved", "ACTIVE", ["src/new.py"], None),
    ("reverted", "INVALIDATED", ["gone"], None),
    (RATIONALE, "STALE", ["src/fees.ts"], "direct"),
]


def tell(repo):
    repo.commit("start", {"README.md": "# Billing\n"})
    repo.commit(STORY, {"src/fees.ts": FEES})
    repo.commit("x\n\nDecision: moved", {"src/old.py": "def keep():\n    return 1\n"})
    repo.commit("y\n\nDecision: reverted", {"gone": "1"})
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("mv", "src/old.py", "src/new.py")
    repo.commit("edit", EDITED)
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


def answers(repo, **options):
    found = repo.json("query", "--status", "ALL", **options)
    assert [d["rationale"] for d in repo.json("why", "roundFee", **options)] == [RATIONALE]
    return sorted(
        (d["rationale"], d["status"], d["files"], d["stale"] and d["stale"]["drift"]) for d in found
    )


@pytest.fixture
def told(repo):
    return tell(repo)


@pytest.mark.parametrize(
    "option", ["--object-format=sha256", "--ref-format=reftable", "--separate-git-dir=../elsewhere"]
)
def test_other_formats_work_hooks_and_verdicts_included(tmp_path, option):
    if "reftable" in option and GIT < (2, 45):
        pytest.skip("reftable needs git 2.45")
    repo = tell(Repo.create(tmp_path / "repo", option))
    assert answers(repo) == EXPECTED
    repo.cli("init-hook")
    repo.cli("restore", repo.json("why", "roundFee")[0]["id"], "--commit")
    repo.write({"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    assert "now STALE" in repo.run("git", "commit", "-qam", "again").stderr


@pytest.mark.parametrize(
    "options", [["--bare"], ["--sparse"], ["--filter=blob:none"], ["--filter=tree:0"], ["-n"]]
)
def test_every_kind_of_clone_agrees(told, tmp_path, options):
    assert answers(told.clone(tmp_path / "clone", *options)) == EXPECTED


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_hook_in_a_partial_clone_never_fetches(told, tmp_path, kind):
    clone = told.clone(tmp_path / "clone", f"--filter={kind}")
    packs = sorted((clone.path / ".git/objects/pack").iterdir())
    clone.commit("more", {"src/new.py": "def keep():\n    return 2\n"})
    clone.run("neuro-decisions-git-hook", "post-commit")
    clone.git("reset", "-q", "--hard", "HEAD~")
    clone.run("neuro-decisions-git-hook", "post-commit")
    assert sorted((clone.path / ".git/objects/pack").iterdir()) == packs
    assert answers(clone) == EXPECTED


def test_a_submodule_answers_for_itself(told, tmp_path):
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", told.path, "inner")
    outer.commit("pin\n\nDecision: pinned")
    assert answers(Repo(outer.path / "inner")) == EXPECTED
    assert outer.statuses() == {"pinned": "ACTIVE"}
    Repo(outer.path / "inner").commit("move on")
    outer.commit("bump")
    assert outer.only()["stale"]["drift"] == "direct"


@pytest.mark.parametrize("state", ["detached", "merge", "rebase", "bisect"])
def test_the_middle_of_an_operation_answers_for_head(told, state):
    told.git("switch", "-qc", "topic", "HEAD~")
    told.commit("conflicting", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    assert told.decisions()
    if state == "rebase":
        assert told.run("git", "rebase", "main", check=False).returncode
    else:
        told.git("switch", "-q", "--detach", "main")
    if state == "merge":
        assert told.run("git", "merge", "topic", check=False).returncode
    if state == "bisect":
        last = [told.commit(f"later {n}") for n in range(4)][-1]
        told.git("bisect", "start", last, "main")
    assert answers(told) == EXPECTED


def test_history_that_was_rewritten_and_pruned(told):
    told.commit("z\n\nDecision: dropped", {"src/new.py": "1"})
    assert "dropped" in told.statuses()
    told.git("reset", "-q", "--hard", "HEAD~")
    told.git("rebase", "-q", "--force-rebase", "--root")
    told.git("update-ref", "-d", "ORIG_HEAD")
    told.git("reflog", "expire", "--expire=now", "--all")
    told.git("gc", "-q", "--prune=now")
    assert answers(told) == EXPECTED


def test_a_shallow_clone_says_so_and_catches_up_when_deepened(told, tmp_path):
    clone = told.clone(tmp_path / "clone", "--depth=4")
    assert "shallow" in clone.cli("why", "README.md").stderr
    assert {d["rationale"]: d["files"] for d in clone.decisions()} == {
        "moved": [],
        "reverted": ["gone"],
    }
    clone.git("fetch", "-q", "--unshallow")
    assert answers(clone) == EXPECTED
    assert clone.cli("scan").stderr == ""


@pytest.mark.parametrize("name", ["a b.py", "line\nbreak.py", "caf\udce9.py", ":(x)*.py", "-é.py"])
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_any_path_is_watched_followed_and_found(tmp_path, name, locale):
    repo = Repo.create(tmp_path / f"in {name}")
    env = {"LC_ALL": locale}
    repo.commit("x\n\nDecision: déjà vu", {name: "value = 1\n"})
    repo.cli("init-hook", env=env)
    repo.write({name: "value = 2\n"})
    assert "now STALE" in repo.run("git", "commit", "-qam", "edit", env=env).stderr
    assert "déjà vu" in repo.cli("why", f"./{name}", env=env).stdout
    assert "+value = 2" in repo.cli("show", repo.only()["id"], env=env).stdout
    assert repo.json("restore", repo.only()["id"], env=env)["files"] == [name]
    repo.commit("move", {name: None, f"new {name}": "value = 2\n"})
    assert (repo.only()["status"], repo.only()["files"]) == ("ACTIVE", [f"new {name}"])


UNUSUAL_CONFIG = {
    "log.showSignature": "true",
    "log.decorate": "full",
    "log.follow": "true",
    "log.date": "relative",
    "log.mailmap": "true",
    "i18n.logOutputEncoding": "UTF-16",
    "format.pretty": "oneline",
    "color.ui": "always",
    "core.abbrev": "5",
    "core.quotePath": "false",
    "diff.renames": "copies",
    "diff.renameLimit": "1",
    "diff.noprefix": "true",
    "diff.relative": "true",
    "diff.external": "false",
    "diff.ignoreSubmodules": "all",
    "grep.patternType": "perl",
    "grep.lineNumber": "true",
    "blame.showEmail": "true",
    "pager.rev-list": "false",
    "notes.displayRef": "refs/notes/*",
}


def test_no_git_config_note_or_replacement_changes_an_answer(told):
    told.git("notes", "add", "-m", "Decision: only a note")
    told.git("replace", "--graft", "HEAD")
    for key, value in UNUSUAL_CONFIG.items():
        told.git("config", "--global", key, value)
    assert answers(told, cwd="src") == EXPECTED
    (found,) = told.json("why", "fees.ts:1", cwd="src")
    assert len(told.json("show", found["id"])["stale"]["commits"]) == 1


def test_a_repository_that_git_calls_unsafe_is_refused(told):
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    done = told.cli("why", "roundFee", check=False, env=env)
    assert (done.returncode, "safe.directory" in done.stderr) == (1, True)
    assert told.run("neuro-decisions-git-hook", "post-commit", env=env).stderr == ""
    assert not (told.path / ".git/neuro-decisions").exists()


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
@pytest.mark.parametrize("index", ["absent", "current", "behind"])
@pytest.mark.parametrize("home", ["writable", "read-only"])
def test_reads_answer_with_a_read_only_git_directory(told, tmp_path, sealed, index, home):
    if index != "absent":
        told.cli(
            "invalidate", told.json("query", "reverted", "--status=ALL")[0]["id"], "--reason=x"
        )
    if index == "behind":
        told.commit("later", {"later": "1"})
    locked = [told.path / ".git", *([sealed] if home == "read-only" else [])]
    subprocess.run(["chmod", "-R", "a-w", *locked], check=True)
    try:
        sandbox, env = Sandboxed(told.path), {"TMPDIR": str(tmp_path)}
        assert answers(sandbox, env=env) == EXPECTED
        decision = sandbox.json("why", "roundFee", env=env)[0]["id"]
        refused = sandbox.cli("restore", decision, check=False, env=env)
        assert (refused.returncode, "neuro-decisions" in refused.stderr) == (1, True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", *locked], check=True)
