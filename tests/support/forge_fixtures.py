"""Repositories on forges. Each is a `Hosted`; a test that takes `hosted` runs on every forge."""

import shutil

import pytest

from support.local_github import OnGitHub
from support.local_gitlab import OnGitLab
from support.real_gitea import OnGitea, serving_gitea


@pytest.fixture(scope="session")
def gitea_server(tmp_path_factory):
    if not (program := shutil.which("gitea")):
        pytest.skip("needs gitea")
    with serving_gitea(program, tmp_path_factory.mktemp("gitea")) as server:
        yield server


def _started(hosted, tmp_path, monkeypatch):
    monkeypatch.setenv(hosted.variable, hosted.token)
    return hosted.start(tmp_path / hosted.kind)


@pytest.fixture
def gitea(gitea_server, sealed, tmp_path, monkeypatch):
    return _started(OnGitea(gitea_server), tmp_path, monkeypatch)


@pytest.fixture
def github(sealed, tmp_path, monkeypatch):
    with OnGitHub(tmp_path / "github-server").serving() as hosted:
        yield _started(hosted, tmp_path, monkeypatch)


@pytest.fixture
def gitlab(sealed, tmp_path, monkeypatch):
    with OnGitLab(tmp_path / "gitlab-server").serving() as hosted:
        yield _started(hosted, tmp_path, monkeypatch)


@pytest.fixture(params=["github", "gitlab"])
def local_forge(request):
    """The two that can be made to fail."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["github", "gitlab", "gitea"])
def hosted(request):
    return request.getfixturevalue(request.param)
