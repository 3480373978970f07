"""Paging, and the caps on what a forge lists."""

from dataclasses import replace
from datetime import timedelta

import pytest

from neuro_decisions.forges.failures import ForgeError
from support.local_github import OnGitHub


def large_request(hosted, commits=1, files=1):
    stream = ""
    for n in range(commits):
        stream += (
            f"commit refs/heads/large\ncommitter A <a@example.com> {2_000_000_000 - n} +0000\n"
        )
        stream += f"data <<END\nStep {n}\nEND\n"
        if n == 0:
            stream += "from refs/heads/main\n"
            stream += "".join(f"M 644 inline f{f}\ndata <<END\n{f}\nEND\n" for f in range(files))
    hosted.repo.git("fast-import", "--quiet", input=stream)
    return hosted.propose("large", "Large")


def test_every_page_is_read_and_github_gives_more_than_its_250_commits(hosted, client):
    number, forge = large_request(hosted, commits=260, files=120), client(hosted)
    messages = [commit.message.strip() for commit in forge.commits(forge.pull(number))]
    assert messages == [f"Step {n}" for n in range(260)]
    files = forge.files(number)
    assert files.complete and set(files.paths) == {f"f{n}" for n in range(120)}


def test_a_list_of_files_that_was_cut_says_so(github, gitlab, client):
    gitlab.most_files = 5
    for hosted, most in ((github, 3000), (gitlab, 5)):
        files = client(hosted).files(large_request(hosted, files=most + 1))
        assert (len(files.paths), files.complete) == (most, False)


def test_our_comment_is_found_on_a_later_page(local_forge, client):
    number, forge = large_request(local_forge), client(local_forge)
    forge.set_description(number, "GitLab notes this in the token's name")
    for n in range(150):
        local_forge.comment(number, str(n))
    ours = forge.add_comment(number, "ours")
    comments = forge.comments(number)
    assert [comment.body for comment in comments] == [*map(str, range(150)), "ours"]
    assert [comment for comment in comments if comment.own] == [ours]


def test_merged_requests_are_read_no_further_back_than_asked(local_forge, client):
    local_forge.merge(large_request(local_forge))
    last = local_forge.pulls[1]
    for n in range(2, 500):
        then = last.merged_at - timedelta(days=n)
        local_forge.pulls[n] = replace(last, number=n, merged_at=then, updated_at=then)
    local_forge.comment(400, "An old request, touched today")
    since = last.merged_at - timedelta(days=150, hours=12)
    assert [pull.number for pull in client(local_forge).merged_since(since)] == [*range(1, 151)]
    assert len(local_forge.requests) == 2


def test_a_link_to_another_host_is_not_followed(gitlab, client, tmp_path):
    gitlab.issue("On the second page")
    gitlab.issue("On the first")
    gitlab.largest_page = 1
    with OnGitHub(tmp_path / "other").serving() as other:
        gitlab.site = other.site
        assert len(list(client(gitlab).open_tickets())) == 2
    assert other.requests == []


def test_pages_that_run_in_a_circle_are_given_up(github, client):
    number = large_request(github)
    link = {"Link": f'<{github.site}/files?page=2>; rel="next"'}
    github.fail("/files", 200, [{"filename": "a"}], link, times=9)
    with pytest.raises(ForgeError, match="without end"):
        client(github).files(number)
    assert len(github.requests) == 2
