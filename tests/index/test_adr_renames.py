"""A renamed decision file still answers to its old id, in verdicts and links too."""

import pytest

from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.model.identity import decision_id
from neuro_decisions.status.suggestions import suggest, suggested
from support.repos import Repo

OLD, NEW, OTHER = "doc/adr/0001-cut.md", "doc/adr/0011-cut.md", "doc/adr/0002-wrap.md"
ID = decision_id(OLD)
CONTEXT = "The printer jams on anything long, and the depot has no other. " * 5


def adr(title, decision, status="Accepted"):
    sections = f"## Context\n\n{CONTEXT}\n\n## Decision\n\n{decision}\n"
    return f"# {title}\n\n## Status\n\n{status}\n\n{sections}"


CUT = adr("Cut labels", "We cut labels at 32 letters, counting from the left.")
GLUE = adr("Glue lids", "White glue holds.")


@pytest.fixture
def cut(repo):
    repo.commit("start", {OLD: CUT})
    return repo


def by_path(repo):
    return {decision["path"]: decision["status"] for decision in repo.decisions()}


def agreed(repo, tmp_path):
    assert repo.clone(tmp_path / repo.git("rev-parse", "HEAD")).decisions() == repo.decisions()
    return by_path(repo)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (NEW, CUT),
        ("docs/decisions/0001-cut.md", CUT),
        (NEW, "# Shorten\n\nAll of it was written again.\n"),
        ("doc/adr/0011-shorten.md", CUT.replace("Cut labels", "Shorten")),
        ("doc/adr/0011-trim.md", adr("Trim labels", "We cut labels at 32 letters, from the left.")),
    ],
    ids=range(5),
)
def test_it_stays_retired_before_and_after_the_rename_is_committed(cut, tmp_path, path, text):
    cut.cli("invalidate", "ADR-1", "--reason", "no", "--commit")
    cut.write({OLD: None, path: text})
    assert by_path(cut) == {path: "INVALIDATED"}
    cut.commit("rename")
    assert agreed(cut, tmp_path) == {path: "INVALIDATED"}
    assert cut.json("show", ID[:5])["id"] == decision_id(path)
    assert cut.json("scan")["warnings"] == []
    assert cut.json("undo", ID, "--commit")["status"] == "ACTIVE"
    assert [found["path"] for found in cut.json("why", ID)] == [path]


@pytest.mark.parametrize("order", [1, -1])
def test_a_rename_may_take_two_commits(cut, tmp_path, order):
    cut.cli("invalidate", "ADR-1", "--reason", "no", "--commit")
    for half in [{OLD: None}, {NEW: CUT}][::order]:
        cut.commit("half", half)
        cut.cli("scan")
    assert agreed(cut, tmp_path) == {NEW: "INVALIDATED"}


def test_another_record_from_the_same_template_inherits_nothing(cut, tmp_path):
    cut.cli("invalidate", "ADR-1", "--reason", "no", "--commit")
    cut.commit("replace", {OLD: None, "doc/adr/0001-glue.md": GLUE})
    assert cut.git("show", "--format=", "--name-status", "-M").startswith("R")
    assert agreed(cut, tmp_path) == {"doc/adr/0001-glue.md": "ACTIVE"}


def test_local_verdicts_follow_it_through_several_renames_and_back(cut):
    cut.cli("invalidate", ID, "--reason", "first")
    cut.commit("renumber", {OLD: None, NEW: CUT})
    cut.cli("invalidate", ID, "--reason", "second")
    cut.commit("move", {NEW: None, "adr/0011-cut.md": CUT})
    cut.commit("back", {"adr/0011-cut.md": None, OLD: CUT})
    assert cut.only()["reason"] == "second"
    assert cut.json("undo", decision_id(NEW))["reason"] == "first"


@pytest.mark.parametrize("target", [ID, ID[:6], "ADR-1", "[Cut](0001-cut.md)"])
def test_a_link_in_another_file_follows_it(cut, tmp_path, target):
    link = f"Accepted\n\nSupersedes {target}"
    text = (
        f"---\nsupersedes: ['{target}']\n---\n{GLUE}" if target in ID else adr("Wrap", "So.", link)
    )
    cut.commit("wrap", {OTHER: text})
    assert by_path(cut)[OLD] == "SUPERSEDED"
    cut.commit("renumber", {OLD: None, NEW: CUT})
    assert agreed(cut, tmp_path) == {NEW: "SUPERSEDED", OTHER: "ACTIVE"}
    assert cut.json("show", "ADR-2")["links"] == [{"type": "supersedes", "to": decision_id(NEW)}]


@pytest.mark.parametrize(("target", "heir"), [("ADR-1", "doc/adr/0001-glue.md"), (ID, OLD)])
def test_a_trailer_means_the_file_that_had_the_name_then(cut, tmp_path, target, heir):
    cut.commit(f"x\n\nInvalidates: {target} no")
    cut.commit("renumber", {OLD: None, NEW: CUT})
    cut.commit("glue", {heir: GLUE})
    assert agreed(cut, tmp_path) == {NEW: "INVALIDATED", heir: "ACTIVE"}
    cut.commit(f"y\n\nInvalidates: {target} nor this")
    assert agreed(cut, tmp_path) == {NEW: "INVALIDATED", heir: "INVALIDATED"}


@pytest.mark.parametrize("how", ["local", "committed", "bare"])
def test_a_restore_still_overrules_files_that_were_renamed(cut, how):
    wrap = adr("Wrap", "We wrap them.", "Accepted\n\nSupersedes ADR-1")
    deprecated = CUT.replace("Accepted", "Deprecated")
    cut.commit("wrap", {OTHER: wrap, OLD: deprecated})
    if how == "bare":
        cut.commit(f"x\n\nReaffirms: {ID}")
    else:
        cut.cli("restore", ID, *(["--commit"] if how == "committed" else []))
    cut.write({OLD: None, NEW: deprecated, OTHER: None, "doc/adr/0012-wrap.md": wrap})
    assert by_path(cut)[NEW] == "ACTIVE"
    cut.commit("renumber")
    assert by_path(cut)[NEW] == "ACTIVE"


def test_a_rename_made_by_a_merge_counts_and_one_that_is_reset_does_not(cut, tmp_path):
    cut.git("switch", "-qc", "topic")
    cut.commit(f"x\n\nInvalidates: {ID} no")
    cut.git("switch", "-q", "main")
    cut.git("merge", "--no-ff", "--no-commit", "topic")
    cut.commit("merge", {OLD: None, NEW: CUT})
    assert agreed(cut, tmp_path) == {NEW: "INVALIDATED"}
    cut.git("reset", "-q", "--hard", "topic")
    cut.commit("delete", {OLD: None})
    cut.commit("write another", {NEW: GLUE})
    assert agreed(cut, tmp_path) == {NEW: "ACTIVE"}


def test_history_is_read_for_renames_once_a_name_is_in_doubt(cut, tmp_path):
    cut.cli("invalidate", ID, "--reason", "local")
    exported = cut.cli("export").stdout
    cut.commit("renumber", {OLD: None, NEW: CUT})
    importing, pulling = (cut.clone(tmp_path / name) for name in ("importing", "pulling"))
    trace = tmp_path / "trace"
    pulling.cli("scan", env={"GIT_TRACE": str(trace)})
    assert "rev-list" in trace.read_text()
    assert "--full-history" not in trace.read_text()
    assert importing.json("show", ID)["status"] == pulling.only()["status"] == "ACTIVE"
    pulling.cli("lint", "-", input=f"x\n\nInvalidates: {ID} it is too slow\n")
    importing.cli("import", "-", input=exported)
    pulling.commit(f"x\n\nInvalidates: {ID} committed")
    assert (importing.only()["reason"], pulling.only()["reason"]) == ("local", "committed")


@pytest.mark.parametrize("where", [[], ["--commit"]])
def test_a_verdict_outlasts_a_rename_that_is_given_up(cut, tmp_path, where):
    cut.git("mv", OLD, NEW)
    cut.cli("invalidate", "ADR-11", "--reason", "no", *where)
    assert by_path(cut) == {NEW: "INVALIDATED"}
    cut.git("reset", "-q", "--hard")
    assert by_path(cut) == {OLD: "INVALIDATED"}
    assert cut.json("undo", ID, *where)["status"] == "ACTIVE"


def test_a_local_verdict_holds_in_a_worktree_that_lacks_the_rename(cut, tmp_path):
    cut.git("worktree", "add", "-q", tmp_path / "behind")
    behind = Repo(tmp_path / "behind")
    cut.commit("renumber", {OLD: None, NEW: CUT})
    cut.cli("invalidate", "ADR-11", "--reason", "no")
    assert by_path(behind) == {OLD: "INVALIDATED"}
    fresh = behind.clone(tmp_path / "fresh")
    fresh.cli("import", "-", input=cut.cli("export").stdout)
    behind.commit("another name", {OLD: None, "doc/adr/0021-cut.md": CUT})
    assert behind.only()["reason"] == fresh.only()["reason"] == "no"
    behind.cli("undo", "ADR-21")
    assert by_path(cut) == {NEW: "ACTIVE"}


def test_a_restore_still_overrules_a_successor_that_alone_was_renamed(cut):
    wrap = adr("Wrap", "We wrap them.", "Accepted\n\nSupersedes ADR-1")
    cut.commit("wrap", {OTHER: wrap})
    cut.cli("restore", ID)
    cut.commit("renumber", {OTHER: None, "doc/adr/0012-wrap.md": wrap})
    cut.cli("scan", "--rebuild")
    assert by_path(cut)[OLD] == "ACTIVE"


def test_a_suggestion_and_a_journal_entry_follow_it(cut):
    facade = Facade(lambda: locate(str(cut.path)))
    facade.ask(suggest, ID, "invalidate", "the printer is gone")
    entry = cut.json("log", "decision", "Cut at 40", "-d", "as it is wider", "--parent", ID)["id"]
    cut.commit("renumber", {OLD: None, NEW: CUT})
    assert list(facade.ask(suggested)) == [decision_id(NEW)]
    assert decision_id(NEW) in cut.cli("promote", entry).stdout


@pytest.mark.parametrize("option", ["--bare", "--filter=blob:none", "--sparse"])
def test_every_kind_of_clone_follows_it(cut, tmp_path, option):
    cut.git("config", "uploadpack.allowFilter", "true")
    cut.commit(f"x\n\nInvalidates: {ID} no")
    cut.commit("retitle", {OLD: None, "doc/adr/0011-x.md": CUT.replace("Cut labels", "Shorten")})
    assert cut.clone(tmp_path / "clone", option).only()["status"] == "INVALIDATED"
