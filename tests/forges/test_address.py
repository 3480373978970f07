"""Which forge a repository is on, and so where the token goes. No request is made."""

import pytest

from neuro_decisions.forges.address import find_address
from neuro_decisions.forges.failures import ForgeError, NoForge
from neuro_decisions.forges.finding import number_in_ci, open_forge
from neuro_decisions.git.worktree import locate

GITHUB = "github https://github.com o/r"


def found(repo, origin=None, setting=None):
    if origin:
        repo.git("config", "remote.origin.url", origin)
    if setting:
        repo.git("config", "decisions.forge", setting)
    return " ".join(find_address(locate(str(repo.path))))


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ("https://github.com/o/r", GITHUB),
        ("https://me:secret@GitHub.com/o/r.git/", GITHUB),
        ("http://www.github.com/o/r.git", GITHUB),
        ("git://github.com/o/r.git", GITHUB),
        ("git@github.com:o/r.git", GITHUB),
        ("github.com:/o/r", GITHUB),
        ("ssh://git@ssh.github.com:443/o/r.git", GITHUB),
        ("git@gitlab.com:a/b/c.d.git", "gitlab https://gitlab.com a/b/c.d"),
        ("https://codeberg.org/o/r.git", "gitea https://codeberg.org o/r"),
        ("acme@acme.ghe.com:o/r.git", "github https://acme.ghe.com o/r"),
    ],
)
def test_a_public_forge_is_known_by_its_host(repo, origin, expected):
    assert found(repo, origin) == expected


@pytest.mark.parametrize(
    ("origin", "setting", "expected"),
    [
        ("ssh://git@a.test:2222/o/r.git", "GitHub", "github https://a.test o/r"),
        ("https://a.test:8443/git/o/r.git", "forgejo", "gitea https://a.test:8443/git o/r"),
        ("https://a.test/a/b/c.git", "gitlab", "gitlab https://a.test a/b/c"),
        ("https://a.test/a/b/c.git", "gitlab https://a.test/a/", "gitlab https://a.test/a b/c"),
        ("git@a.test:a/b/c.git", "gitlab https://a.test/a", "gitlab https://a.test/a a/b/c"),
        ("git@a.test:a/b/c.git", "gitlab https://a.test/a/b/c", "gitlab https://a.test a/b/c"),
        ("git@a.test:o/r.git", "gitea https://a.test/git/o/r", "gitea https://a.test/git o/r"),
        ("git@work:o/r.git", "github https://github.com", GITHUB),
        ("git@work:o/r.git", "https://github.com", GITHUB),
        ("git@github.com:me/fork.git", GITHUB, GITHUB),
        (None, GITHUB, GITHUB),
        ("http://[::1]:3000/o/r.git", "gitea", "gitea http://[::1]:3000 o/r"),
        ("http://a.test/o/r.git", "gitea http://a.test", "gitea http://a.test o/r"),
    ],
)
def test_any_other_is_named_in_git_config(repo, origin, setting, expected):
    assert found(repo, origin, setting) == expected


@pytest.mark.parametrize(
    ("origin", "setting", "cause"),
    [
        (None, None, "no remote `origin`"),
        ("../elsewhere", None, "no remote `origin`"),
        ("C:/work/r", "gitea", "no remote `origin`"),
        ("https://me:secret@github.a.test/o/r", None, "on github.a.test, and nothing says"),
        ("https://github.com:secret@a.test/o/r", None, "on a.test, and nothing says"),
        ("https://github.com.a.test/o/r", None, "nothing says"),
        ("https://me:1/secret@a.test/o/r", "gitea", "no remote `origin`"),
        ("https://me:secret@[a.test/o/r", "gitea", "no remote `origin`"),
        ("http://me:secret@a.test/o/r", "gitea", "would travel in clear"),
        ("https://github.com/o", None, "which repository"),
        ("https://github.com/o/%2e%2e", None, "which repository"),
        ("https://github.com/o/r", "gitlab", "origin is on github.com"),
        ("https://a.test/o/r", "bitbucket", "must be KIND"),
        ("https://a.test/o/r", "https://me:secret@a.test", "must be KIND"),
        ("https://a.test/o/r", "gitea a.test", "must be KIND"),
    ],
)
def test_nothing_is_guessed_and_no_password_is_shown(repo, origin, setting, cause):
    with pytest.raises(NoForge, match=cause) as raised:
        found(repo, origin, setting)
    assert "secret" not in str(raised.value)


def test_insteadof_may_expand_a_shorthand_or_lead_to_a_mirror(repo):
    repo.git("config", "url.git@github.com:.insteadOf", "gh:")
    assert found(repo, "gh:o/r") == GITHUB
    repo.git("config", "url.https://mirror.test/cache/.insteadOf", "https://github.com/")
    assert found(repo, "https://github.com/o/r") == GITHUB


def test_a_global_setting_counts_only_for_the_host_that_it_names(repo):
    for setting in ("gitlab", "gitlab https://a.test", "gitea https://b.test"):
        repo.git("config", "--global", "--add", "decisions.forge", setting)
    assert found(repo, "git@a.test:o/r") == "gitlab https://a.test o/r"
    assert found(repo, "git@b.test:o/r") == "gitea https://b.test o/r"
    assert found(repo, "git@github.com:o/r") == GITHUB
    with pytest.raises(NoForge, match="In this clone"):
        found(repo, "git@c.test:o/r")


def test_a_committed_file_has_no_say(repo):
    repo.commit("start", {".decisions.toml": 'forge = "gitea https://a.test"\n'})
    with pytest.raises(NoForge):
        found(repo, "git@a.test:o/r")
    assert "only git config may set it" in repo.cli("scan").stderr
    repo.commit("gone", {".decisions.toml": None})
    repo.git("config", "decisions.forge", "gitea")
    assert repo.cli("scan").stderr == ""


@pytest.mark.parametrize(
    ("job", "kind"),
    [
        ("GITHUB_ACTIONS", "github"),
        ("GITHUB_ACTIONS GITEA_ACTIONS", "gitea"),
        ("GITLAB_CI", "gitlab"),
    ],
)
def test_a_ci_job_names_its_own_server_and_no_other(repo, monkeypatch, job, kind):
    for flag in job.split():
        monkeypatch.setenv(flag, "true")
    variable = "CI_SERVER_URL" if kind == "gitlab" else "GITHUB_SERVER_URL"
    monkeypatch.setenv(variable, "https://a.test/git")
    assert found(repo, "https://job:secret@a.test/git/o/r.git") == f"{kind} https://a.test/git o/r"
    with pytest.raises(NoForge):
        found(repo, "https://b.test/git/o/r.git")


@pytest.mark.parametrize(
    ("setting", "root"),
    [
        (GITHUB, "https://api.github.com"),
        ("github https://acme.ghe.com o/r", "https://api.acme.ghe.com"),
        ("github https://a.test o/r", "https://a.test/api/v3"),
        ("gitlab https://a.test/git o/r", "https://a.test/git/api/v4"),
    ],
)
def test_where_each_api_is(repo, setting, root):
    repo.git("config", "decisions.forge", setting)
    with open_forge(locate(str(repo.path))) as forge:
        assert forge.api_root() == root


def test_the_request_that_a_ci_job_runs_for(monkeypatch, tmp_path):
    event = tmp_path / "event.json"
    monkeypatch.setenv("GITHUB_REF", "refs/heads/main")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(event))
    assert number_in_ci() is None
    for text, number in (("[", None), ("{}", None), ('{"pull_request": {"number": 7}}', 7)):
        event.write_text(text)
        assert number_in_ci() == number
    monkeypatch.setenv("GITHUB_REF", "refs/pull/8/merge")
    assert number_in_ci() == 8
    monkeypatch.delenv("GITHUB_REF")
    monkeypatch.delenv("GITHUB_EVENT_PATH")
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "9")
    assert number_in_ci() == 9


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(repo, monkeypatch):
    repo.git("config", "decisions.forge", "gitea https://a.test o/r")
    monkeypatch.setenv("https_proxy", "gopher://me:secret@127.0.0.1")
    with (
        pytest.raises(ForgeError, match="https_proxy") as raised,
        open_forge(locate(str(repo.path))),
    ):
        pass
    assert "secret" not in str(raised.value)
