"""`Supersedes:`, `Invalidates:` and `Reaffirms:`, and how they meet a clone's own verdicts."""

import pytest

from neuro_decisions.model.identity import decision_id
from support.repos import FEES, RATIONALE

ID = decision_id(RATIONALE)
EDITED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}


def status(repo):
    return repo.statuses()[RATIONALE]


def test_invalidate_commit_travels_and_leaves_staged_work_staged(billing, tmp_path):
    billing.write({"staged": "1", "README.md": "unstaged"})
    billing.git("add", "staged")
    before = billing.git("status", "--porcelain")
    found = billing.json("invalidate", ID, "--reason", "#12 moved it\nto the ledger", "--commit")
    assert (found["status"], found["reason"]) == ("INVALIDATED", "#12 moved it to the ledger")
    assert billing.git("status", "--porcelain") == before
    assert billing.git("diff", "HEAD~", "HEAD") == ""
    assert not (billing.path / ".git/neuro-decisions/status.db").exists()
    assert billing.clone(tmp_path / "teammate").only() == found
    assert billing.json("restore", ID, "--commit")["status"] == "ACTIVE"


def test_a_reason_cannot_smuggle_in_a_trailer(billing):
    head = billing.git("rev-parse", "HEAD")
    done = billing.cli("invalidate", ID, "--commit", "--reason", r"no\nDecision: x", check=False)
    assert (done.returncode, billing.git("rev-parse", "HEAD")) == (1, head)
    assert "reword" in done.stderr


@pytest.mark.parametrize("reason", ["abc1234 shows that it holds", "2024"])
def test_a_reason_may_begin_with_what_looks_like_an_id(billing, reason):
    billing.cli("restore", ID, "--commit", "--reason", reason)
    assert billing.json("show", ID)["history"][-1]["reason"] == reason
    assert billing.json("scan")["warnings"] == []


def test_no_verdict_is_committed_in_the_middle_of_a_merge(billing):
    billing.git("switch", "-qc", "topic", "HEAD~")
    billing.commit("topic", {"b": "1"})
    billing.git("switch", "-q", "main")
    billing.git("merge", "--no-commit", "topic")
    done = billing.cli("invalidate", ID, "--reason", "no", "--commit", check=False)
    assert (done.returncode, "merge" in done.stderr) == (1, True)
    assert (billing.path / ".git/MERGE_HEAD").exists()


def test_reaffirms_accepts_the_code_of_its_own_commit(billing, tmp_path):
    billing.commit(f"floor it\n\nReaffirms: {ID[:6]}", EDITED)
    assert status(billing) == "ACTIVE"
    billing.git("mv", "src/fees.ts", "src/money.ts")
    billing.commit("move")
    assert status(billing) == status(billing.clone(tmp_path / "teammate")) == "ACTIVE"
    billing.commit("again", {"src/money.ts": FEES.replace("Math.round", "Math.ceil")})
    assert status(billing) == "STALE"


@pytest.mark.parametrize("target", [ID, ID[:5].upper(), f"decision://{ID}", "r-fees01"])
def test_supersedes_goes_with_the_decision_above_it(billing, target):
    billing.commit(f"name it\n\nDecision: {RATIONALE}\nRecord-Id: r-fees01")
    billing.commit(f"x\n\nDecision: new\nSupersedes: {target}\nDecision: unrelated", {"b": "1"})
    found = {decision["rationale"]: decision for decision in billing.decisions()}
    assert found[RATIONALE]["status"] == "SUPERSEDED"
    assert found[RATIONALE]["links"] == [{"type": "superseded_by", "to": decision_id("new")}]
    assert found["new"]["links"] == [{"type": "supersedes", "to": ID}]
    assert found["unrelated"]["links"] == billing.json("why", "roundFee") == []


def test_a_reference_to_nothing_or_to_several_is_reported_and_never_guessed(repo):
    repo.commit("x\n\nDecision: one\nRecord-Id: r-same\nDecision: two\nRecord-Id: r-same")
    repo.commit("y\n\nInvalidates: r-same no\nSupersedes: 0123abcd")
    said = repo.cli("scan").stderr
    assert "'Invalidates: r-same' is ambiguous" in said
    assert "'Supersedes: 0123abcd' names no decision" in said
    assert set(repo.statuses().values()) == {"ACTIVE"}


def test_reverting_a_verdicts_commit_undoes_the_verdict(billing):
    billing.commit(f"x\n\nDecision: new\nSupersedes: {ID}", {"b": "1"})
    billing.git("revert", "--no-edit", "HEAD")
    assert billing.statuses() == {RATIONALE: "ACTIVE", "new": "INVALIDATED"}


def test_the_newest_verdict_is_the_descendant_whatever_its_date(billing):
    billing.commit(f"x\n\nInvalidates: {ID} no")
    billing.commit(f"y\n\nReaffirms: {ID}", env={"GIT_COMMITTER_DATE": "@1000 +0000"})
    assert status(billing) == "ACTIVE"


def test_a_local_verdict_overrules_what_it_saw_and_yields_to_what_arrives(billing):
    billing.git("switch", "-qc", "old")
    billing.commit(f"long ago\n\nInvalidates: {ID} second", env={"GIT_COMMITTER_DATE": "@9 +0000"})
    billing.git("switch", "-q", "main")
    billing.commit(f"x\n\nInvalidates: {ID} first")
    assert billing.json("restore", ID)["status"] == "ACTIVE"
    billing.git("commit", "-q", "--amend", "--allow-empty", "--no-edit")
    assert status(billing) == "ACTIVE"
    billing.git("merge", "-q", "--no-edit", "old")
    assert (status(billing), billing.only()["reason"]) == ("INVALIDATED", "second")


def test_the_history_lists_what_was_said_in_the_order_that_counts(billing):
    billing.commit(f"x\n\nInvalidates: {ID} no")
    billing.cli("restore", ID)
    billing.commit(f"y\n\nDecision: new\nSupersedes: {ID}")
    told = [(moment["event"], moment["local"]) for moment in billing.json("show", ID)["history"]]
    assert told == [
        ("decided", False),
        ("invalidated", False),
        ("restored", True),
        ("superseded", False),
    ]
