"""A suggested verdict changes nothing until a person accepts it."""

import pytest

from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.model.identity import decision_id
from neuro_decisions.status.suggestions import accept, bases, dismiss, suggest, suggested
from support.repos import FEES, RATIONALE

ID, OTHER = decision_id(RATIONALE), decision_id("other")


def ask(repo, *arguments, **options):
    return Facade(lambda: locate(str(repo.path))).ask(*arguments, **options)


@pytest.fixture
def stale(billing):
    billing.commit("x\n\nDecision: other", {"b": "1"})
    billing.commit("floor", {"src/fees.ts": FEES.replace("round(", "floor("), "b": "2"})
    return billing


@pytest.fixture
def made(stale):
    return ask(stale, suggest, ID, "restore", "still line by line", author="an agent")


def test_it_changes_no_status_and_the_newest_replaces_the_rest(stale):
    before = stale.decisions()
    ask(stale, suggest, ID, "restore", "fine", author="an agent\x1b[2J")
    assert ask(stale, suggested)[ID].author == r"an agent\x1b[2J"
    newest = ask(stale, suggest, ID[:6], "invalidate", "it floors now")
    assert (ask(stale, suggested), newest.author) == ({ID: newest}, "A. Dev")
    assert stale.decisions() == before
    assert ask(stale, dismiss, [ID]) == [ID]
    assert (ask(stale, suggested), stale.decisions()) == ({}, before)


def test_it_outlasts_what_changes_nothing_that_it_judged(stale, made):
    stale.git("mv", "src/fees.ts", "src/money.ts")
    stale.commit("move", {"README.md": "x"})
    stale.git("rebase", "--force-rebase", "--root")
    stale.cli("scan", "--rebuild")
    assert ask(stale, suggested) == {ID: made}


@pytest.mark.parametrize(
    ("message", "files"),
    [("edit", {"src/fees.ts": "gone"}), (f"x\n\nInvalidates: {ID} no", {})],
)
def test_it_lapses_with_its_code_or_its_status(stale, made, message, files):
    seen = ask(stale, bases, [ID])[ID]
    stale.commit(message, files)
    assert ask(stale, suggested) == {}
    with pytest.raises(DecisionsError, match="no verdict is suggested"):
        ask(stale, accept, [ID])
    with pytest.raises(DecisionsError, match=r"has changed|INVALIDATED already"):
        ask(stale, suggest, ID, "restore", "fine", seen=seen)


def test_a_verdict_ends_it_even_if_the_status_stays_and_undo_brings_it_back(billing):
    made = ask(billing, suggest, ID, "invalidate", "the ledger rounds")
    billing.cli("restore", ID)
    assert ask(billing, suggested) == {}
    billing.cli("undo", ID)
    assert ask(billing, suggested) == {ID: made}


def test_verdicts_of_both_kinds_are_accepted_in_one_commit(stale, made, tmp_path):
    before = stale.git("rev-parse", "HEAD")
    other = ask(stale, suggest, OTHER, "invalidate", "b is two")
    with pytest.raises(DecisionsError, match="another verdict"):
        ask(stale, accept, [ID, OTHER], commit=True, uids=[made.uid])
    ask(stale, accept, [ID, OTHER], commit=True, uids=[made.uid, other.uid])
    assert (stale.git("rev-parse", "HEAD~"), ask(stale, suggested)) == (before, {})
    told = [(d["status"], d["reason"]) for d in stale.clone(tmp_path / "fresh").decisions()]
    assert told == [("INVALIDATED", "b is two"), ("ACTIVE", None)]


@pytest.mark.parametrize(
    ("kind", "reason", "told"),
    [
        ("bless", "why not", "a verdict is"),
        ("restore", " ", "reason is empty"),
        ("invalidate", "x" * 10_001, "at most"),
        ("restore", "fine", "ACTIVE already"),
    ],
    ids=range(4),
)
def test_a_suggestion_that_says_nothing_is_refused(billing, kind, reason, told):
    with pytest.raises(DecisionsError, match=told):
        ask(billing, suggest, ID, kind, reason)
    assert not (billing.path / ".git/neuro-decisions/status.db").exists()


def test_it_travels_in_an_export_and_so_does_its_dismissal(stale, made, tmp_path):
    other, early = stale.clone(tmp_path / "other"), stale.cli("export").stdout
    assert other.json("import", "-", input=early)["suggestions"] == 1
    assert ask(other, suggested) == {ID: made}
    ask(other, dismiss, [ID])
    assert other.json("import", "-", input=early)["suggestions"] == 0
    stale.cli("import", "-", input=other.cli("export").stdout)
    assert ask(stale, suggested) == ask(other, suggested) == {}
