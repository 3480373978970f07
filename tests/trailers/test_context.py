"""A commit's prose is kept beside its decisions, and its chores are told from its work."""

import pytest

from neuro_decisions.trailers.chores import is_release

LORE = """\
Clear the environment

An inherited socket variable sends commands
to the wrong server.

It took a week to find.
Constraint: nested shells are common
Tested: by hand

Closes #12
Co-authored-by: B. Dev <b@example.com>
"""


def test_prose_is_kept_searched_and_shown(repo):
    repo.commit(LORE, {"spawn.py": "ENV = {}\n"})
    (found,) = repo.json("query", '"wrong server"')
    assert found["context"] == (
        "An inherited socket variable sends commands to the wrong server.\nIt took a week to find."
    )
    assert "to the wrong server." in repo.cli("show", found["id"]).stdout


def test_rewording_the_prose_keeps_the_id(repo):
    repo.commit(LORE, {"spawn.py": "ENV = {}\n"})
    before = repo.only()
    repo.git("commit", "--amend", "-m", LORE.replace("a week", "a day"))
    assert repo.only()["id"] == before["id"]
    assert "a day" in repo.only()["context"]


def test_each_section_of_a_squash_has_its_own_prose(repo):
    message = "Both (#1)\n\n* One\n\nFirst reason.\n\nConstraint: a\n\n* Two\n\nConstraint: b\n"
    repo.commit(message, {"a.py": "a = 1\n"})
    assert {d["rationale"]: d["context"] for d in repo.decisions()} == {
        "One": "First reason.",
        "Two": None,
    }


def merged(repo, subject, tip="other"):
    """The files of a merge that brings other.py, and joins two changes to both.py."""
    lines = [f"line{n} = {n}\n" for n in range(20)]
    repo.commit("start", {"both.py": "".join(lines)})
    repo.git("switch", "-qc", "theirs")
    repo.commit(tip, {"other.py": "x = 1\n", "both.py": "".join(lines[1:])})
    repo.git("switch", "-q", "-")
    repo.commit("ours", {"both.py": "".join(lines[:-1])})
    repo.git("merge", "-q", "theirs", "-m", subject, "-m", "Constraint: it must be current")
    return repo.only()["files"]


@pytest.mark.parametrize(
    "subject",
    [
        "Merge branch 'main' into topic",
        "Merge remote-tracking branch 'origin/master' into topic",
        "Merge dev into bug-66 and preserve the probes",
        "Merge branch 'topic' of example.com:shop",
        "chore: merge latest main",
        "Reconcile the worktree branch with dev",
    ],
)
def test_a_merge_of_the_trunk_does_not_watch_what_it_brought(repo, subject):
    assert merged(repo, subject) == ["both.py"]


def test_a_landed_pull_request_marks_the_trunk(repo):
    assert merged(repo, "Restore mergeability", "Merge pull request #4 from a/b") == ["both.py"]


@pytest.mark.parametrize(
    "subject",
    [
        "Merge pull request #7 from kim/main",
        "Merge branch 'main-menu'",
        "Merge branch 'dev' into 'main'",
        "Add the fees",
    ],
)
def test_a_merge_that_lands_a_branch_watches_all_of_it(repo, subject):
    assert merged(repo, subject) == ["both.py", "other.py"]


def test_releases_are_told_from_work_on_releasing():
    releases = [
        *("chore(release): prepare v4.14.1", "Release 1.1.0 (#721)", "v2.0.0", "Bump version"),
        *("Write the 0.5.1 notes before tagging", "Prepare a verified 4.14.2 release on dev"),
        *("build(deps): bump left-pad from 1.0.0 to 1.1.0", "docs(release): prepare v4.14.0 notes"),
    ]
    work = [
        *("Rank release tags as the installer does", "Release the lock before waiting"),
        *("Support Python 3.12", "Read a version range as a version", "Version the cache's keys"),
    ]
    assert [title for title in releases + work if is_release(title)] == releases
