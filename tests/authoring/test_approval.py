"""`approve` with several ids and with a commit, and its undo."""

import pytest

PROPOSAL = "# {0}\r\n\r\nStatus: Draft\r\n\r\n## Decision\r\n\r\n{0}, as it is quick.\r\n"
ONE, TWO = "docs/adr/0001-[a].md", "docs/adr/0002-b.md"


@pytest.fixture
def drafts(repo):
    """One is committed and one is not, and other work is under way."""
    repo.commit("start", {ONE: PROPOSAL.format("Cut labels"), "docs/adr/0001-a.txt": "1"})
    repo.write({TWO: PROPOSAL.format("Tape lids"), "staged": "1", "docs/adr/0001-a.txt": "2"})
    repo.git("add", "staged")
    return repo


def state(repo):
    files = [(repo.path / name).read_bytes() for name in (ONE, TWO)]
    return files, repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")


def test_one_commit_holds_the_approved_files_and_nothing_else(drafts, tmp_path):
    approved = drafts.json("approve", "ADR-1", "ADR-2", "--commit", "--by", "B. Lead")
    assert [one["status"] for one in approved] == ["ACTIVE", "ACTIVE"]
    assert drafts.git("diff", "--name-only", "HEAD~", "HEAD").splitlines() == [ONE, TWO]
    assert drafts.git("status", "--porcelain") == "M docs/adr/0001-a.txt\nA  staged"
    drafts.cli("undo", "ADR-2", "--commit")
    assert sorted(drafts.clone(tmp_path / "fresh").statuses().values()) == ["ACTIVE", "PROPOSED"]


def test_if_one_cannot_be_approved_none_is(drafts):
    assert drafts.json("approve", "ADR-2")["status"] == "ACTIVE"
    before = state(drafts)
    assert "only a PROPOSED" in drafts.cli("approve", "ADR-1", "ADR-2", check=False).stderr
    assert state(drafts) == before


def test_a_refused_commit_leaves_the_files_and_the_index_as_they_were(drafts):
    drafts.write({".git/hooks/pre-commit": "#!/bin/sh\necho not today >&2; exit 1\n"})
    (drafts.path / ".git/hooks/pre-commit").chmod(0o755)
    before = state(drafts)
    done = drafts.cli("approve", "ADR-1", "ADR-2", "--commit", check=False)
    assert (done.returncode, "not today" in done.stderr, state(drafts)) == (1, True, before)


def test_undo_puts_back_the_very_bytes_once_later_verdicts_are_gone(drafts):
    before = state(drafts)
    drafts.cli("approve", "ADR-1", "ADR-2", "--by", "B. Lead")
    drafts.cli("invalidate", "ADR-1", "--reason", "no")
    assert drafts.json("undo", "ADR-1")["status"] == "ACTIVE"
    assert [one["status"] for one in drafts.json("undo", "ADR-1", "ADR-2")] == ["PROPOSED"] * 2
    assert state(drafts) == before
    assert drafts.cli("undo", "ADR-1", check=False).returncode == 1


def test_undo_does_not_overwrite_a_later_edit(drafts):
    drafts.cli("approve", "ADR-1")
    drafts.cli("edit", "ADR-1", "--context", "The printer jams.")
    before = state(drafts)
    assert "--status proposed" in drafts.cli("undo", "ADR-1", check=False).stderr
    assert state(drafts) == before


def test_an_approval_can_be_undone_after_an_import_and_a_rename(drafts, tmp_path):
    drafts.cli("approve", "ADR-2", "--commit")
    fresh, exported = drafts.clone(tmp_path / "fresh"), drafts.cli("export").stdout
    assert [fresh.json("import", "-", input=exported)["approvals"] for _ in range(2)] == [1, 0]
    fresh.git("mv", TWO, "docs/adr/0012-b.md")
    assert fresh.json("undo", "ADR-12", "--commit")["status"] == "PROPOSED"
    assert (fresh.path / "docs/adr/0012-b.md").read_bytes() == PROPOSAL.format("Tape lids").encode()
    assert fresh.git("status", "--porcelain") == ""
    spoilt = exported.replace('"proposed": "', '"proposed": "?')
    assert 'a bad "proposed"' in fresh.cli("import", "-", input=spoilt, check=False).stderr
