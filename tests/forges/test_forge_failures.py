"""Rate limits, retries, and the token."""

from email.utils import formatdate
from types import SimpleNamespace

import pytest

from neuro_decisions.forges import session
from neuro_decisions.forges.failures import (
    ForgeError,
    NotOnForge,
    RateLimited,
    ReadOnlyToken,
    TooLong,
    Unconfirmed,
)
from support.local_github import OnGitHub

NOW = 1_800_000_000  # 2027-01-15 08:00:00 UTC
SECONDARY = {"message": "You have exceeded a secondary rate limit."}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(session, "time", SimpleNamespace(sleep=slept.append, time=lambda: NOW))
    return slept


def with_request(hosted):
    hosted.repo.git("branch", "fees")
    hosted.propose("fees", "Round fees", "Why")
    return hosted


@pytest.fixture
def github(github):
    return with_request(github)


@pytest.fixture
def gitlab(gitlab):
    return with_request(gitlab)


@pytest.mark.parametrize(
    ("status", "body", "headers", "seconds"),
    [
        (403, None, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": NOW + 20}, 21),
        (403, SECONDARY, {"retry-after": "7"}, 7),
        (403, SECONDARY, {"x-ratelimit-remaining": "9", "x-ratelimit-reset": NOW + 3000}, 60),
        (429, b"Retry later", {"RateLimit-Remaining": "0", "RateLimit-Reset": NOW + 4}, 5),
        (429, None, {"Retry-After": formatdate(NOW + 30, usegmt=True)}, 30),
        (429, None, {"Retry-After": "soon"}, 60),
    ],
)
def test_a_short_rate_limit_is_waited_out(github, client, waits, status, body, headers, seconds):
    github.fail("POST .*/comments", status, body, headers)
    client(github).add_comment(1, "once")
    assert (waits, github.comments(1)) == ([seconds], ["once"])


def test_a_long_one_says_when_it_ends(github, client, waits):
    github.fail("PATCH", 403, None, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": NOW + 599})
    with pytest.raises(RateLimited, match="after 2027-01-15 08:10:00 UTC"):
        client(github).set_description(1, "New")
    assert (waits, github.description(1)) == ([], "Why")


def test_the_waits_of_one_command_are_bounded_together(gitlab, client, waits):
    forge = client(gitlab)
    gitlab.fail("GET", 429, None, {"Retry-After": "50"})
    forge.pull(1)
    gitlab.fail("GET", 429, None, {"Retry-After": "50"})
    with pytest.raises(RateLimited):
        forge.pull(1)
    assert waits == [50]


@pytest.mark.parametrize("status", [429, 502])
def test_a_brief_question_is_asked_once(github, client, waits, status):
    github.fail("GET", status, None, {"Retry-After": "1"})
    with pytest.raises(ForgeError):
        client(github, brief=True).squash_setting()
    assert (waits, len(github.requests)) == ([], 1)


@pytest.mark.parametrize("status", [502, None])
def test_what_can_be_repeated_is_tried_three_times(local_forge, client, status):
    forge = client(local_forge)
    local_forge.fail("PATCH|PUT", status, times=2)
    forge.set_description(1, "New")
    local_forge.fail("GET", status, times=2)
    assert forge.pull(1).description == "New"
    local_forge.fail("GET", status, times=3)
    with pytest.raises(ForgeError, match="502 Bad Gateway" if status else "cannot reach 127.0.0.1"):
        forge.pull(1)


@pytest.mark.parametrize("status", [502, None])
def test_a_comment_is_never_sent_twice(local_forge, client, status):
    forge = client(local_forge)
    local_forge.fail("POST", status, done=True)
    assert forge.add_comment(1, "arrived\n").own
    local_forge.fail("POST", status)
    with pytest.raises(Unconfirmed, match="may not have been added"):
        forge.add_comment(1, "lost")
    assert len(local_forge.writes) == 2 and len(local_forge.comments(1)) == 1


def test_the_longest_text_that_we_send_is_one_that_the_forge_takes(local_forge, client):
    forge = client(local_forge)
    longest = "é" * (forge.limits.comment // forge.size("é"))
    forge.add_comment(1, longest)
    with pytest.raises(TooLong):
        forge.add_comment(1, longest + "é")
    assert len(local_forge.writes) == 1


def test_a_workflows_token_knows_its_own_comments(github, client):
    github.login = "github-actions[bot]"
    github.comment(1, "theirs")
    client(github).add_comment(1, "ours")
    assert [comment.own for comment in client(github).comments(1)] == [False, True]


def test_without_a_token_a_public_repository_is_read(local_forge, client, monkeypatch):
    monkeypatch.delenv(local_forge.variable)
    forge = client(local_forge)
    with pytest.raises(NotOnForge, match=f"needs {local_forge.variable}"):
        forge.pull(1)
    local_forge.public = True
    assert (forge.pull(1).title, forge.squash_setting()) == ("Round fees", None)
    with pytest.raises(ReadOnlyToken, match=f"set {local_forge.variable}"):
        forge.add_comment(1, "text")
    assert local_forge.writes == []


def test_each_forge_gets_its_own_token_alone(github, gitlab, client, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv("GH_TOKEN", f"{github.token}\n")
    monkeypatch.delenv("GITLAB_TOKEN")
    gitlab.public = True
    assert client(github).pull(1).title == client(gitlab).pull(1).title
    assert (github.requests[0].token, gitlab.requests[0].token) == (github.token, "")


@pytest.mark.parametrize(
    ("token", "cause"), [("secret-1", "rejects GITHUB_TOKEN"), ("secret\né", "is no token")]
)
def test_a_bad_token_is_named_and_not_shown(github, client, monkeypatch, token, cause):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    github.fail("GET", 401, {"message": f"\x1b[2JBad token:\n{token}"})
    with pytest.raises(ForgeError, match=cause) as raised:
        client(github).pull(1)
    assert "secret" not in str(raised.value) and str(raised.value).isprintable()


def test_a_redirect_is_followed_on_the_same_host_alone(github, client, tmp_path):
    renamed = "/api/v3/repositories/1/pulls/1"
    github.fail("GET", 301, None, {"Location": github.site + renamed})
    assert client(github).pull(1).title == "Round fees"
    with OnGitHub(tmp_path / "other").serving() as other:
        github.fail("GET", 301, None, {"Location": other.site + renamed})
        with pytest.raises(ForgeError, match=f"redirects to {other.site}"):
            client(github).pull(1)
    assert other.requests == []


def test_no_proxy_is_given_a_token_for_loopback(github, client, tmp_path, monkeypatch):
    with OnGitHub(tmp_path / "proxy").serving() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.site)
        assert client(github).pull(1).title == "Round fees"
    assert proxy.requests == []


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b"null", b"[1]", b'{"a": 1}'])
def test_an_answer_that_is_no_forges_is_an_error(local_forge, client, body):
    forge = client(local_forge)
    pull = forge.pull(1)
    local_forge.fail("GET", 200, body, times=9)
    questions = [lambda: forge.pull(1), lambda: forge.ticket(1), lambda: forge.add_comment(1, "a")]
    if body != b"null":  # Gitea's empty list
        questions += [lambda: forge.commits(pull), lambda: forge.comments(1)]
    for ask in questions:
        with pytest.raises(ForgeError, match=r"check decisions\.forge"):
            ask()


def test_a_hash_that_git_would_take_for_an_option_is_refused(local_forge, client):
    local_forge.pulls[1].head = "--output=x"
    with pytest.raises(ForgeError, match="does not answer as"):
        client(local_forge).pulls_from("fees")


def test_an_endless_reply_is_cut_off(github, client, monkeypatch):
    monkeypatch.setattr(session, "LARGEST_REPLY", 100)
    with pytest.raises(ForgeError, match="over 100 bytes"):
        client(github).pull(1)
