"""A verdict means the same after a rebase, a cherry-pick or a squash as after a merge."""

import pytest

from neuro_decisions.model.identity import decision_id
from support.repos import FEES, RATIONALE

ID = decision_id(RATIONALE)
NOTED = {"src/fees.ts": f"{FEES}// a note\n"}
FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
COLLEAGUE = {"GIT_AUTHOR_NAME": "B. Lead"}
WAYS = ["merge", "rebase", "cherry-pick", "squash", "forge squash"]
ADR = "---\nstatus: {}\nareas: [lib/**]\n---\n# Cut labels\n\n## Decision\n\nCut them short.\n"


def land(repo, how):
    """Brings the branch `topic` to main, and deletes it."""
    repo.git("switch", "-q", "main")
    if how == "merge":
        repo.git("merge", "--no-edit", "topic")
    elif how == "rebase":
        repo.git("rebase", "--force-rebase", "main", "topic")
        repo.git("switch", "-qC", "main")
    elif how == "cherry-pick":
        repo.git("cherry-pick", "--allow-empty", "..topic")
    else:
        listed = repo.git("log", "--reverse", "--format=* %B", "..topic")
        repo.git("merge", "--squash", "topic")
        message = ["--no-edit"] if how == "squash" else ["-m", f"Review (#7)\n\n{listed}"]
        repo.git("commit", "--allow-empty", *message)
    repo.git("branch", "-D", "topic")


def reviewed_on_a_branch(repo, decision, meanwhile):
    repo.git("switch", "-qc", "topic")
    repo.cli("restore", decision, "--commit", "--reason", "read it")
    repo.git("switch", "-q", "main")
    repo.commit("meanwhile", meanwhile)


@pytest.mark.parametrize("how", WAYS)
def test_a_reaffirms_does_not_vouch_for_what_it_is_moved_onto(billing, tmp_path, how):
    billing.commit("note", NOTED)
    reviewed_on_a_branch(billing, ID, FLOORED)
    land(billing, how)
    found = billing.only()
    assert (found["status"], found["stale"]["drift"]) == ("STALE", "direct")
    assert billing.clone(tmp_path / "fresh").only() == found
    assert billing.json("show", ID)["history"][-1]["reason"] == "read it"
    billing.commit("back to what was read", NOTED)
    assert billing.only()["status"] == "ACTIVE"


@pytest.mark.parametrize("how", WAYS)
def test_it_still_vouches_for_what_it_saw(billing, how):
    billing.commit("floor", FLOORED)
    reviewed_on_a_branch(billing, ID, {"src/fees.ts": f"{FLOORED['src/fees.ts']}// a note\n"})
    land(billing, how)
    assert billing.only()["stale"]["drift"] == "incidental"


@pytest.mark.parametrize(
    ("seen", "meanwhile", "stale"),
    [
        ({}, {"a": "2"}, ["a"]),
        ({"a": "2"}, {"b": None}, ["b"]),
        ({"a": None}, {"b": None}, ["b"]),
        ({"a": None, "b": "3"}, {"other": "1"}, None),
        ({"a": "2"}, {"a": None, "moved": "2"}, None),
    ],
)
def test_each_file_is_vouched_for_on_its_own(repo, seen, meanwhile, stale):
    repo.commit("x\n\nDecision: two files", {"a": "a\n", "b": "b\n"})
    repo.commit("change", seen)
    reviewed_on_a_branch(repo, decision_id("two files"), meanwhile)
    land(repo, "rebase")
    assert (repo.only()["stale"] or {}).get("files") == stale


def test_a_version_that_history_lost_is_no_baseline_in_any_clone(billing, tmp_path):
    billing.git("switch", "-qc", "topic")
    billing.commit("floor", FLOORED)
    billing.cli("restore", ID, "--commit")
    billing.commit("note", {"src/fees.ts": f"{FLOORED['src/fees.ts']}// a note\n"})
    land(billing, "squash")
    assert billing.only()["stale"]["drift"] == "direct"
    assert billing.clone(tmp_path / "fresh").only() == billing.only()


def test_a_bare_reaffirms_vouches_for_wherever_it_lands(billing):
    billing.git("switch", "-qc", "topic")
    billing.commit(f"x\n\nReaffirms: {ID} see [code: the ledger]")
    billing.git("switch", "-q", "main")
    billing.commit("floor", FLOORED)
    land(billing, "rebase")
    assert billing.only()["status"] == "ACTIVE"


def test_the_code_is_still_named_where_a_forge_has_dropped_the_indent(billing):
    billing.commit("note", NOTED)
    billing.cli("restore", ID, "--commit", "--reason", "It is long enough to wrap. " * 2)
    lines = billing.git("log", "-1", "--format=%B").splitlines()
    assert lines[-1].startswith("  [code: ")
    billing.git("reset", "-q", "HEAD~")
    billing.commit("\n".join(map(str.strip, lines)), FLOORED)
    assert billing.only()["status"] == "STALE"


def test_more_files_than_a_trailer_holds_are_all_named(repo):
    def files(version):
        return {f"f{n}": f"{n} {version}" for n in range(1000)}

    repo.commit("x\n\nDecision: many", files(1))
    repo.commit("change", files(2))
    reviewed_on_a_branch(repo, decision_id("many"), {"f999": "3"})
    assert max(map(len, repo.git("log", "-1", "--format=%B", "topic").splitlines())) <= 72
    land(repo, "rebase")
    assert repo.only()["stale"]["files"] == ["f999"]


@pytest.mark.parametrize(
    ("seen", "meanwhile", "status"),
    [
        ({}, {"lib/a": None}, "STALE"),
        ({"lib/a": None}, {"other": "1"}, "ACTIVE"),
        ({}, {"docs/adr/0001-a.md": ADR.format("deprecated")}, "DEPRECATED"),
        ({"docs/adr/0001-a.md": ADR.format("deprecated")}, {"other": "1"}, "ACTIVE"),
    ],
)
def test_the_same_goes_for_a_decision_file(repo, seen, meanwhile, status):
    repo.commit("x", {"docs/adr/0001-a.md": ADR.format("accepted"), "lib/a": "1"})
    repo.commit("change", seen)
    reviewed_on_a_branch(repo, "ADR-1", meanwhile)
    land(repo, "rebase")
    assert repo.only()["status"] == status


@pytest.mark.parametrize("how", WAYS)
def test_a_local_verdict_knows_a_trailer_again_wherever_it_lands(billing, how):
    billing.git("switch", "-qc", "topic")
    billing.commit(f"retract\n\nInvalidates: {ID} no", {"b": "1"}, env=COLLEAGUE)
    billing.cli("restore", ID)
    if how == "forge squash":
        billing.commit("more\n\nCo-authored-by: B. Lead <lead@example.com>")
    billing.git("switch", "-q", "main")
    billing.commit("meanwhile", {"c": "1"})
    land(billing, how)
    assert billing.only()["status"] == "ACTIVE"


def test_a_copy_beside_the_original_is_no_news_but_one_after_it_is(billing):
    billing.git("switch", "-qc", "topic")
    said = billing.commit(f"retract\n\nInvalidates: {ID} no")
    billing.cli("restore", ID)
    billing.git("switch", "-q", "main")
    billing.git("cherry-pick", "--allow-empty", said)
    land(billing, "merge")
    assert billing.only()["status"] == "ACTIVE"
    billing.git("cherry-pick", "--allow-empty", said)
    assert billing.only()["status"] == "INVALIDATED"


@pytest.mark.parametrize(
    ("title", "signed"),
    [
        ("retract", COLLEAGUE | {"GIT_AUTHOR_DATE": "@1800000000 +0000"}),
        ("retract", {}),
        ("Review (#7)\n\n* retract", COLLEAGUE),
    ],
)
def test_the_same_words_said_anew_are_news(billing, title, signed):
    billing.commit(f"retract\n\nInvalidates: {ID} no", env={"GIT_AUTHOR_DATE": "@1800000000 +0000"})
    billing.cli("restore", ID)
    billing.git("reset", "-q", "--hard", "HEAD~")
    billing.commit(f"{title}\n\nInvalidates: {ID} no", env=signed)
    assert billing.only()["status"] == "INVALIDATED"


@pytest.mark.parametrize("how", WAYS)
def test_an_undo_takes_back_its_own_verdict_and_no_later_one(billing, how):
    billing.git("switch", "-qc", "topic")
    billing.cli("invalidate", ID, "--reason", "a slip", "--commit")
    billing.cli("undo", ID, "--commit")
    billing.git("switch", "-q", "main")
    billing.cli("invalidate", ID, "--reason", "for real", "--commit", env=COLLEAGUE)
    land(billing, how)
    assert billing.only()["reason"] == "for real"
    assert billing.json("undo", ID, "--commit")["status"] == "ACTIVE"


def test_two_undos_of_one_verdict_take_back_only_that(billing):
    for _ in range(2):
        billing.cli("invalidate", ID, "--reason", "no", "--commit")
    billing.git("branch", "topic")
    for branch in ("topic", "main"):
        billing.git("switch", "-q", branch)
        billing.cli("undo", ID, "--commit")
    land(billing, "merge")
    assert billing.only()["status"] == "INVALIDATED"
