"""A sealed environment, and the repositories that most tests start from."""

import os

import pytest
from hypothesis import settings

from support import browser_fixtures, forge_fixtures, hub_fixtures, skips
from support.repos import FEES, SCRIPTS, STORY, Repo

OF_PROGRAMS = ("GIT_", "XDG_", "NEURO_", "NEURALMIND_", "CLAUDE", "CODEX", "NOTION", "QDRANT")
OF_FORGES = ("GITHUB_", "GH_", "GITLAB_", "CI_", "GITEA_", "FORGEJO_")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    for plugin in (skips, forge_fixtures, browser_fixtures, hub_fixtures):
        config.pluginmanager.register(plugin)


@pytest.fixture(autouse=True)
def sealed(tmp_path_factory, monkeypatch):
    """No test sees the developer's home, git config, hooks, agents or tokens."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith((*OF_PROGRAMS, *OF_FORGES)):
            monkeypatch.delenv(name)
    for name in ("NO_COLOR", "FORCE_COLOR", "PAGER", "EDITOR", "VISUAL"):
        monkeypatch.delenv(name, raising=False)
    (home / ".gitconfig").write_text(
        "[user]\nname = A. Dev\nemail = dev@example.com\n"
        "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("NEURO_DECISIONS_BACKGROUND", "0")
    monkeypatch.setenv("NEURO_DECISIONS_HOOK_SECONDS", "60")  # the machine may be loaded
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    return home


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def billing(repo):
    """A repository with the README's decision, in src/fees.ts."""
    repo.commit("start", {"README.md": "# Billing\n"})
    repo.commit(STORY, {"src/fees.ts": FEES})
    return repo
