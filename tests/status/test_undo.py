"""`undo`, `share`, several verdicts at once, and when no commit may be made."""

import pytest

from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.model.identity import decision_id
from neuro_decisions.status.undo import last_verdicts, undo
from support.repos import FEES, RATIONALE

ID, OTHER = decision_id(RATIONALE), decision_id("other")
FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
HERE, EVERYWHERE = (), ("--commit",)


@pytest.fixture
def stale(billing):
    billing.commit("x\n\nDecision: other", {"b": "1"})
    billing.commit("floor", FLOORED | {"b": "2"})
    return billing


def head(repo):
    return repo.git("rev-parse", "HEAD")


def status(repo):
    return repo.statuses()[RATIONALE]


@pytest.mark.parametrize("verb", ["invalidate", "restore"])
@pytest.mark.parametrize("given", [HERE, EVERYWHERE])
@pytest.mark.parametrize("taken", [HERE, EVERYWHERE])
def test_the_decision_is_what_it_would_have_been(stale, tmp_path, verb, given, taken):
    before = stale.json("show", ID)
    said = stale.json(verb, ID, "--reason", "a slip", *given)["status"]
    then = head(stale)
    assert "a slip" in stale.json("undo", ID, *taken)["undone"]
    assert stale.json("show", ID) == before
    assert (head(stale) != then) == bool(given and taken)
    assert status(stale.clone(tmp_path / "fresh")) == (said if given and not taken else "STALE")
    assert stale.json("scan", "--rebuild")["warnings"] == []
    assert "no verdict to undo" in stale.cli("undo", ID, check=False).stderr


def test_each_undo_goes_one_verdict_further_back(stale):
    shown = []
    for words in (
        ("restore",),
        ("invalidate", "--reason", "one", "--commit"),
        ("invalidate", "--reason", "two"),
        ("restore", "--commit"),
    ):
        shown.append(stale.json("show", ID))
        stale.cli(words[0], ID, *words[1:])
    for before in reversed(shown):
        stale.cli("undo", ID, "--commit")
        assert stale.json("show", ID) == before


def test_a_successor_can_be_undone_but_a_revert_is_no_verdict(billing):
    billing.git("revert", "--no-edit", "HEAD")
    billing.commit(f"x\n\nDecision: new\nSupersedes: {ID}")
    assert billing.json("undo", ID)["status"] == "INVALIDATED"
    done = billing.cli("undo", ID, check=False)
    assert (done.returncode, "revert that commit" in done.stderr) == (1, True)


def test_a_bare_trailer_takes_back_the_verdict_before_it(billing):
    billing.commit(f"x\n\nInvalidates: {ID} one")
    billing.commit(f"y\n\nInvalidates: {ID} two")
    billing.commit(f"z\n\nTakes-back: {ID}\nTakes-back: 0123abcd")
    assert billing.only()["reason"] == "one"
    assert "'Takes-back: 0123abcd' names no decision" in billing.cli("scan").stderr


@pytest.mark.parametrize("words", [("share", ID), ("undo", ID, "--commit"), ("share",)])
def test_a_local_undo_outlasts_a_rebase_and_can_be_shared(stale, tmp_path, words):
    stale.cli("restore", ID, "--commit")
    stale.cli("invalidate", ID, "--reason", "no", "--commit")
    assert "other clones" in stale.cli("undo", ID).stderr
    stale.git("rebase", "--force-rebase", "HEAD~3")
    assert status(stale) == "ACTIVE"
    stale.cli(*words)
    assert status(stale) == status(stale.clone(tmp_path / "fresh")) == "ACTIVE"


def test_a_second_click_undoes_nothing(stale):
    facade = Facade(lambda: locate(str(stale.path)))
    for reason in ("one", "two"):
        stale.cli("invalidate", ID, "--reason", reason)
    tokens = [facade.ask(last_verdicts, [ID])[ID].token]
    facade.ask(undo, [ID], tokens=tokens)
    with pytest.raises(DecisionsError, match="no longer the last"):
        facade.ask(undo, [ID], tokens=tokens)
    assert stale.json("show", ID)["reason"] == "one"


def test_an_import_brings_an_undo_and_never_revives_a_verdict(stale, tmp_path):
    other = stale.clone(tmp_path / "other")
    stale.cli("invalidate", ID, "--reason", "a slip")
    early = stale.cli("export").stdout
    other.cli("import", "-", input=early)
    stale.cli("undo", ID)
    late = stale.cli("export").stdout
    assert '"format": 1' in early and '"format": 2' in late
    other.cli("import", "-", input=late)
    stale.cli("import", "-", input=early)
    assert status(stale) == status(other) == "STALE"


def test_share_commits_each_verdict_as_it_was_given(stale, tmp_path):
    stale.cli("restore", ID, "--reason", "floor is fine")
    stale.cli("invalidate", OTHER, "--reason", "gone")
    later = stale.commit("note", {"src/fees.ts": f"{FLOORED['src/fees.ts']}// a note\n"})
    before = stale.decisions()
    assert [shared["id"] for shared in stale.json("share")] == [OTHER, ID]
    assert stale.git("rev-parse", "HEAD~") == later
    assert stale.clone(tmp_path / "fresh").decisions() == stale.decisions() == before
    assert stale.json("share") == []
    assert "no local verdict" in stale.cli("share", ID, check=False).stderr


@pytest.mark.parametrize("words", [("share", ID), ("invalidate", ID, "--reason=no", "--commit")])
def test_a_shared_verdict_is_one_verdict_on_every_branch(stale, words):
    stale.git("branch", "other")
    stale.cli("invalidate", ID, "--reason", "no")
    stale.cli(*words)
    stale.git("switch", "-q", "other")
    assert status(stale) == "INVALIDATED"
    stale.git("switch", "-q", "main")
    assert stale.json("undo", ID, "--commit")["status"] == "STALE"
    stale.git("switch", "-q", "other")
    assert status(stale) == "STALE"


def test_a_colleague_can_undo_what_was_shared(stale, tmp_path):
    stale.cli("invalidate", ID, "--reason", "no")
    stale.cli("share", ID)
    colleague = stale.clone(tmp_path / "colleague")
    colleague.cli("undo", ID, "--commit")
    stale.git("pull", "-q", colleague.path)
    assert status(stale) == "STALE"


@pytest.mark.parametrize("where", [HERE, EVERYWHERE])
def test_several_ids_are_all_or_nothing_and_one_commit(stale, where):
    for words, outcome in (
        (("invalidate", "--reason", "no"), "INVALIDATED"),
        (("restore",), "ACTIVE"),
        (("undo",), "INVALIDATED"),
    ):
        before, then = stale.decisions(), head(stale)
        assert stale.cli(*words, ID, "0000", *where, check=False).returncode == 1
        assert (stale.decisions(), head(stale)) == (before, then)
        given = stale.json(*words, ID, OTHER, ID[:5], *where)
        assert [(one["id"], one["status"]) for one in given] == [(ID, outcome), (OTHER, outcome)]
        assert stale.git("rev-parse", "HEAD~" if where else "HEAD") == then


@pytest.mark.parametrize(
    "operation",
    [
        ("merge", "--squash", "topic"),
        ("merge", "--no-commit", "--no-ff", "topic"),
        ("revert", "-n", "HEAD~"),
        ("cherry-pick", "-n", "topic"),
        ("cherry-pick", "clash"),
        ("rebase", "clash"),
        ("rebase", "--apply", "clash"),
    ],
    ids=" ".join,
)
def test_no_verdict_is_committed_while_an_operation_waits_for_its_commit(billing, operation):
    def state():
        files = (path for path in (billing.path / ".git").glob("*_*") if path.is_file())
        return {path.name: path.read_bytes() for path in files}, billing.git("ls-files", "-s")

    for branch, name in (("topic", "t"), ("clash", "c")):
        billing.git("switch", "-qc", branch, "main")
        billing.commit(branch, {name: branch})
    billing.git("switch", "-q", "main")
    billing.commit("ours", {"c": "ours"})
    billing.cli("invalidate", ID, "--reason", "no", "--commit")
    billing.run("git", *operation, check=False)
    billing.cli("restore", ID)
    before = state(), head(billing)
    for words in (("restore", ID, "--commit"), ("share", ID)):
        done = billing.cli(*words, check=False)
        assert (done.returncode, operation[0] in done.stderr or "squash" in done.stderr) == (
            1,
            True,
        )
    assert (state(), head(billing)) == before


def test_a_commit_on_a_detached_head_is_made_with_a_warning(billing):
    assert billing.cli("restore", ID, "--commit").stderr == ""
    billing.git("switch", "-q", "--detach")
    assert billing.cli("restore", ID).stderr == ""
    done = billing.cli("invalidate", ID, "--reason", "no", "--commit", "--json")
    assert "detached" in done.stderr and head(billing)[:7] in done.stderr
    assert status(billing) == "INVALIDATED"
    billing.git("rebase", "-i", "HEAD~", env={"GIT_SEQUENCE_EDITOR": "echo break >"})
    assert "until the rebase is finished" in billing.cli("restore", ID, "--commit").stderr
