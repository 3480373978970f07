"""Repositories on forges. Each is a `Hosted`; a test that takes `hosted` runs on every forge."""

import shutil

import pytest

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


@pytest.fixture(params=["gitea"])
def hosted(request):
    return request.getfixturevalue(request.param)
