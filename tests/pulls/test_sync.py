"""`pr sync`, and what `check` and `doctor` ask of a forge."""

import socket

import pytest

from neuro_decisions.pulls.sync import COMMENT_MARK
from support.repos import FEES, STORY

FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
WORDS = "Rounds down.  \r\n\r\n- [x] tested"


def proposing(hosted, trailers="Decision: fees round down\nSupersedes: {}", keep="description"):
    repo = hosted.repo
    repo.commit(STORY, {"src/fees.ts": FEES})
    repo.git("push", "-q")
    hosted.squashes(keep)
    repo.git("pull", "-q", "--ff-only")
    repo.id = repo.only()["id"]
    repo.git("switch", "-qc", "topic")
    repo.commit(f"floor\n\n{trailers.format(repo.id)}", FLOORED)
    return repo, hosted.propose("topic", "Round down", WORDS)


def gate(repo, *arguments):
    return repo.cli("check", *arguments, check=False)


def test_the_block_and_one_comment_follow_the_branch(hosted):
    repo, number = proposing(hosted)
    words = WORDS.replace("\r", "") if hosted.kind == "gitlab" else WORDS  # it drops them itself
    hosted.comment(number, f"{COMMENT_MARK}\nnot ours")
    lost = gate(repo, "--fail-on-loss")
    assert lost.returncode == 1 and f"Supersedes: {repo.id}" in lost.stderr
    assert repo.cli("pr", "sync").stdout.count("Updated") == 2
    block = repo.cli("pr", "trailers").stdout.strip()
    assert hosted.description(number) == f"{words}\n\n{block}"
    assert "superseded in this change" in hosted.comments(number)[1]
    again = repo.cli("pr", "sync", number)
    assert again.stdout + again.stderr == ""
    assert gate(repo, "--pr", number, "--fail-on", "direct", "--fail-on-loss").returncode == 0

    repo.git("revert", "--no-edit", "HEAD")
    hosted.push(number, "topic")
    assert "no longer say" in gate(repo, "--fail-on-loss").stderr
    repo.cli("pr", "sync")
    assert hosted.description(number) == words
    theirs, ours = hosted.comments(number)
    assert theirs.endswith("not ours") and "touches no earlier decision" in ours


def test_a_read_only_token_prints_what_it_would_write(hosted):
    repo, number = proposing(hosted)
    before = hosted.description(number)
    done = repo.cli("pr", "sync", env={hosted.variable: hosted.read_only_token})
    assert "Decision: fees round down" in done.stdout and "| drift |" in done.stdout
    assert "may not write" in done.stderr
    assert not repo.json("pr", "sync", "--dry-run")["description"]["written"]
    assert (hosted.description(number), hosted.comments(number)) == (before, [])


def test_a_token_that_cannot_find_its_comment_adds_none(gitlab):
    repo, number = proposing(gitlab)
    gitlab.fail(r"GET .*/notes", 403)
    assert "Would write in the comment" in repo.cli("pr", "sync").stdout
    assert gitlab.comments(number) == []


def test_a_setting_that_loses_them_is_named(local_forge):
    repo, number = proposing(local_forge, keep="title")
    (finding,) = (one for one in repo.json("doctor")["checks"] if one["check"] == "squash")
    assert finding["state"] == "warning"
    assert finding["fix"] in repo.cli("pr", "sync").stderr
    assert "a squash would lose" in local_forge.comments(number)[0]
    lost = gate(repo, "--fail-on-loss")
    assert lost.returncode == 1 and finding["fix"] in lost.stderr


def test_a_synced_description_outlives_giteas_squash_and_its_api_is_warned_of(gitea, tmp_path):
    repo, number = proposing(gitea, "Decision: down, which fixes #1 for @dev\nSupersedes: {}")
    before = repo.statuses()
    assert "API keeps only the title" in repo.cli("pr", "sync").stderr
    assert "API keeps only the title" in repo.cli("doctor").stdout
    gitea.merge(number)
    assert gitea.clone(tmp_path / "fresh").statuses() == before


def test_a_description_that_was_written_is_owned_up_to_when_the_comment_fails(github):
    repo, number = proposing(github)
    github.fail(r"POST .*/comments", 422)
    done = repo.cli("pr", "sync", check=False)
    assert done.returncode == 1 and "stands: wrote the description" in done.stderr
    assert repo.cli("pr", "sync").stdout == f"Updated the comment of #{number}.\n"


def test_a_request_with_nothing_to_say_gets_nothing(github):
    github.squashes("title")
    github.repo.git("switch", "-qc", "topic")
    github.repo.commit("docs", {"README.md": "more\n"})
    number = github.propose("topic", "Docs", "Words.")
    done = github.repo.cli("pr", "sync")
    assert done.stdout + done.stderr == ""
    assert (github.description(number), github.comments(number)) == ("Words.", [])


def test_a_verdict_in_the_description_counts_and_must_outlive_the_merge(github):
    repo, number = proposing(github, "", keep="commits")
    assert gate(repo, "--forge", "--fail-on", "direct").returncode == 1
    github.describe(number, f"Reaffirms: {repo.id}")
    assert gate(repo, "--forge", "--fail-on", "direct").returncode == 0
    assert "only in the description" in gate(repo, "--fail-on-loss").stderr


def test_a_description_that_would_be_too_long_is_refused_with_nothing_written(github):
    repo, number = proposing(github)
    github.describe(number, "x" * 65_500)
    done = repo.cli("pr", "sync", check=False)
    assert done.returncode == 1 and "65,536" in done.stderr
    assert (github.description(number), github.comments(number)) == ("x" * 65_500, [])


def test_a_head_that_is_not_here_or_a_closed_request_writes_nothing(github, tmp_path):
    repo, number = proposing(github)
    clone = github.clone(tmp_path / "clone", "--single-branch", "--no-local")
    done = clone.cli("pr", "sync", number, check=False)
    assert done.returncode == 1 and f"git fetch origin refs/pull/{number}/head" in done.stderr
    github.close(number)
    assert "is closed" in repo.cli("pr", "sync", number).stderr
    assert github.comments(number) == []


@pytest.mark.parametrize("token", ["", "secret"])
def test_doctor_asks_only_with_a_token_and_a_silent_forge_is_no_problem(billing, token):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        address = f"http://127.0.0.1:{silent.getsockname()[1]} acme/shop"
        billing.git("config", "decisions.forge", f"gitea {address}")
        report = billing.json("doctor", env={"GITEA_TOKEN": token})
        (finding,) = (one for one in report["checks"] if one["check"] == "squash")
        assert report["ok"] and finding["state"] == "off"
        if token:
            silent.accept()[0].close()
        else:
            with pytest.raises(BlockingIOError):
                silent.accept()
