"""One behaviour on every forge."""

from dataclasses import replace
from datetime import timedelta

import pytest

from neuro_decisions.forges.failures import ForgeError, NotOnForge, ReadOnlyToken, TooLong
from neuro_decisions.forges.finding import pull_at_hand
from neuro_decisions.git.worktree import locate
from support.repos import FEES, STORY


@pytest.fixture
def forge(hosted, client):
    return client(hosted)


def proposed(hosted, branch="fees", description="Why\r\nnot"):
    hosted.repo.git("switch", "-qc", branch, "main")
    hosted.repo.commit(STORY, {f"src/{branch}.ts": FEES})
    return hosted.propose(branch, f"Round {branch}", description)


def test_a_request_and_its_commits_are_read_before_and_after_a_squash(hosted, forge):
    repo = hosted.repo
    base = repo.git("rev-parse", "HEAD")
    number = proposed(hosted)
    first = repo.git("rev-parse", "HEAD")
    repo.git("mv", "README.md", "READ ME.md")
    head = repo.commit("Rename\n")
    hosted.push(number, "fees")

    pull = pull_at_hand(forge, locate(str(repo.path)))
    assert pull[:10] == (
        *(number, "Round fees", "Why\r\nnot", "dev", "open"),
        *(head, base, "fees", "main", False),
    )
    assert (pull.merged_at, pull.merge_commit) == (None, None)
    assert pull.url.startswith(forge.address.server) and pull.url.endswith(f"/{number}")
    assert list(forge.merged_since()) == []

    squash = hosted.merge(number)
    assert "Decision" not in repo.git("log", "--format=%B")
    (pull,) = forge.merged_since()
    assert (pull.state, pull.merge_commit, pull.head) == ("merged", squash, head)
    assert (pull.head_branch, pull.from_fork) == ("fees", False)
    one, two = forge.commits(pull)
    assert (one.hash, one.message.strip(), one.parents) == (first, STORY.strip(), (base,))
    assert (two.hash, two.author, two.email) == (head, "A. Dev", "dev@example.com")
    assert two.date.timestamp() == int(repo.git("log", "-1", "--format=%at", head))
    files = forge.files(number)
    assert files.complete and sorted(files.paths) == ["READ ME.md", "README.md", "src/fees.ts"]
    assert repo.git("ls-remote", "origin", forge.head_ref(number)).startswith(head)
    assert [found.number for found in forge.merged_since(pull.merged_at)] == [number]
    assert list(forge.merged_since(pull.merged_at + timedelta(seconds=1))) == []


def test_it_writes_and_knows_its_own_comments(hosted, forge):
    number = proposed(hosted)
    hosted.comment(number, "theirs")
    added = forge.add_comment(number, "ours")
    forge.edit_comment(number, added.id, "ours — édité")
    forge.set_description(number, "New ✓")
    assert [c[1:] for c in forge.comments(number)] == [
        ("theirs", "dev", False),
        ("ours — édité", "bot", True),
    ]
    with pytest.raises(TooLong, match=forge.name):
        forge.set_description(number, "x" * (forge.limits.description + 1))
    with pytest.raises(TooLong):
        forge.add_comment(number, "x" * (forge.limits.comment + 1))
    assert hosted.description(number) == "New ✓"
    assert hosted.comments(number) == ["theirs", "ours — édité"]
    with pytest.raises(NotOnForge, match="99 does not exist"):
        forge.pull(99)


def test_a_read_only_token_reads_and_is_told_apart_when_it_writes(hosted, client, monkeypatch):
    number = proposed(hosted, description="Why")
    monkeypatch.setenv(hosted.variable, hosted.read_only_token)
    forge = client(hosted)
    assert (forge.pull(number).description, forge.comments(number)) == ("Why", [])
    for write in (forge.set_description, forge.add_comment):
        with pytest.raises(ReadOnlyToken, match=f"{hosted.variable} may not write"):
            write(number, "text")
    assert (hosted.description(number), hosted.comments(number)) == ("Why", [])


def test_tickets_have_a_state_and_a_milestone(hosted, forge):
    done = hosted.issue("Done", milestone="v2", closed=True)
    hosted.issue("To do", "See ADR-7")
    proposed(hosted, description="")
    hosted.close(proposed(hosted, "dropped"))
    assert forge.ticket(done)[:5] == (done, "Done", "", "closed", "v2")
    assert forge.ticket(99) is None
    assert sorted((t.title, t.description, t.is_pull) for t in forge.open_tickets()) == [
        ("Round fees", "", True),
        ("To do", "See ADR-7", False),
    ]
    assert [pull.head_branch for pull in forge.open_pulls()] == ["fees"]
    assert list(forge.merged_since()) == []


def test_the_squash_setting_is_read(local_forge, client):
    forge = client(local_forge)
    for keep in ("title", "commits", "description"):
        local_forge.squashes(keep)
        assert forge.squash_setting()[:3] == (True, keep == "commits", keep == "description")
    local_forge.squashes(None)
    assert not forge.squash_setting().allowed


def test_giteas_form_keeps_the_description_and_its_api_does_not(gitea, client):
    number, setting = proposed(gitea, description="The reason"), client(gitea).squash_setting()
    assert setting[:3] == (True, False, True) and "keeps only the title" in setting.caveat
    assert "The reason" in gitea.offered_for_a_squash(number)
    gitea.merge(number)
    assert "The reason" not in gitea.repo.git("log", "--format=%B")
    gitea.squashes(None)
    assert not client(gitea).squash_setting().allowed


def test_a_long_text_in_any_script_arrives_as_it_was_sent(hosted, forge):
    number = proposed(hosted)
    for shift in range(4):
        text = "a" * shift + "é—😀" * 3000
        forge.set_description(number, text)
        assert hosted.description(number) == text


def test_the_request_at_hand_is_never_a_strangers_or_one_of_several(local_forge, client):
    number, repo = proposed(local_forge), local_forge.repo
    ours = local_forge.pulls[number]

    def at_hand():
        return pull_at_hand(client(local_forge), locate(str(repo.path))).number

    local_forge.pulls[7] = replace(ours, number=7, from_fork=True, head=ours.base)
    assert at_hand() == number
    repo.git("branch", "-m", "mine")
    repo.git("config", "push.default", "upstream")
    assert at_hand() == number
    local_forge.pulls[8] = replace(ours, number=8, base_branch="release")
    with pytest.raises(ForgeError, match="all open from fees"):
        at_hand()
    repo.git("switch", "-q", "main")
    with pytest.raises(NotOnForge, match="no pull request is open from main"):
        at_hand()
    repo.git("switch", "-q", "--detach")
    with pytest.raises(NotOnForge, match="on no branch"):
        at_hand()


def test_a_jobs_number_is_used_only_in_the_jobs_repository(github, client, monkeypatch):
    number, repository = proposed(github), locate(str(github.repo.path))
    github.repo.git("switch", "-q", "--detach")
    monkeypatch.setenv("GITHUB_REF", f"refs/pull/{number}/merge")
    monkeypatch.setenv("GITHUB_REPOSITORY", "Dev/Billing")
    assert pull_at_hand(client(github), repository).title == "Round fees"
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/billing")
    with pytest.raises(ForgeError, match="runs for acme/billing#1, but origin is dev/billing"):
        pull_at_hand(client(github), repository)


def test_a_forks_pipeline_on_gitlab_asks_the_project_that_it_is_for(gitlab, client, monkeypatch):
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", str(proposed(gitlab)))
    monkeypatch.setenv("CI_MERGE_REQUEST_PROJECT_PATH", gitlab.project)
    monkeypatch.setenv("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH", "me/billing")
    gitlab.repo.git("remote", "set-url", "origin", f"{gitlab.server}/me/billing.git")
    assert pull_at_hand(client(gitlab), locate(str(gitlab.repo.path))).title == "Round fees"


def test_a_gitlab_project_without_issues_still_has_requests(gitlab, client):
    proposed(gitlab)
    gitlab.has_issues = False
    assert [ticket.title for ticket in client(gitlab).open_tickets()] == ["Round fees"]
    assert client(gitlab).ticket(1) is None
