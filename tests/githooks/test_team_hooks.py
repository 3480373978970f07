"""No commit after `init-hook` can stop a team's own hook for the others."""

import os
import sys

import pytest

from support.installing import (
    CONFIG_HOOKS,
    by_files,
    script,
    snapshot,
    wrap_as_the_first_release_did,
)
from support.repos import Repo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are sh scripts")

SHELL = "#!/bin/sh\nexec echo team\n"
PYTHON = f"#!{sys.executable}\nprint('team')\n"
HOOKS = {
    "sh": SHELL,
    "strict bash": "#!/usr/bin/env bash\nset -euo pipefail\necho team",
    "no interpreter": "echo team\n",
    "husky 8": '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\necho team\n',
}
RESTARTS = 'if [ -z "$again" ]; then export again=1; sh -e "$0" "$@"; exit $?; fi\n'


def heard(repo):
    return sorted(repo.run("git", "commit", "--allow-empty", "-qm", "x").stderr.split())


def with_hook(repo, text):
    hook = script(repo.path / ".githooks/post-commit", text)
    repo.commit("hooks", {".githooks/_/husky.sh": RESTARTS})
    repo.git("config", "core.hooksPath", ".githooks")
    return hook


def colleague(repo):
    return repo.clone(repo.path.parent / "colleague", "--config=core.hooksPath=.githooks")


@pytest.mark.parametrize("kind", HOOKS)
def test_a_tracked_hook_survives_commit_all(billing, init_hook, kind):
    hook = with_hook(billing, HOOKS[kind])
    before = snapshot(hook.parent, billing.path / ".git/info")
    init_hook(billing)
    init_hook(billing)
    assert heard(billing) == ["spoke", "team"]
    billing.git("commit", "--allow-empty", "-qam", "work")
    assert heard(colleague(billing)) == ["team"]
    init_hook(billing, "--uninstall")
    assert snapshot(hook.parent, billing.path / ".git/info") == before


def test_a_hook_that_is_yet_to_be_added_survives_too(billing, init_hook):
    script(billing.path / ".githooks/post-commit", SHELL)
    billing.git("config", "core.hooksPath", ".githooks")
    init_hook(billing)
    billing.commit("everything")
    assert heard(colleague(billing)) == ["team"]


@pytest.mark.parametrize("way", ["a link for .git/hooks", "another repository"])
def test_a_tracked_hook_is_known_however_git_reaches_it(billing, init_hook, tmp_path, way):
    owner = billing if way != "another repository" else Repo.create(tmp_path / "dotfiles")
    hook = with_hook(owner, SHELL)
    if owner is billing:
        billing.git("config", "--unset", "core.hooksPath")
        (billing.path / ".git/hooks").rename(billing.path / ".git/samples")
        (billing.path / ".git/hooks").symlink_to(hook.parent)
    else:
        billing.git("config", "core.hooksPath", hook.parent)
    init_hook(billing)
    assert heard(billing) == ["spoke", "team"]
    owner.git("commit", "--allow-empty", "-qam", "work")
    assert heard(colleague(owner)) == ["team"]


@by_files
@pytest.mark.parametrize("linked", [False, True])
def test_a_hook_that_cannot_take_a_line_is_left_alone(billing, init_hook, linked):
    hook = with_hook(billing, SHELL if linked else PYTHON)
    if linked:
        hook.symlink_to(hook.rename(hook.with_name("dispatch")).name)
        billing.commit("link")
    done = init_hook(billing, check=False)
    assert done.returncode == 1
    assert ".git/neuro-decisions-hooks/post-commit" in done.stderr
    assert "Installed post-merge" in done.stdout
    assert (billing.git("status", "--porcelain"), heard(billing)) == ("", ["team"])

    call = ".git/neuro-decisions-hooks/post-commit"
    script(
        hook,
        f"#!/bin/sh\n{call}\necho team\n"
        if linked
        else f"{PYTHON}import os\nos.system('{call}')\n",
    )
    init_hook(billing)
    assert heard(billing) == ["spoke", "team"]


@pytest.mark.parametrize("committed", [False, True])
def test_a_hook_that_the_first_release_renamed_is_put_back(billing, init_hook, committed):
    hook = with_hook(billing, SHELL)
    init_hook(billing)
    script(hook, SHELL)
    wrap_as_the_first_release_did(hook)
    if committed:
        billing.git("commit", "-qam", "work")
    assert "stops that hook for everyone else" in billing.cli("doctor").stdout
    assert "is your hook again" in init_hook(billing).stdout
    assert "everyone else" not in billing.cli("doctor").stdout
    assert heard(billing) == ["spoke", "team"]
    billing.git("commit", "--allow-empty", "-qam", "work")
    assert billing.git("status", "--porcelain") == ""
    assert heard(colleague(billing)) == ["team"]
    assert CONFIG_HOOKS or hook.read_text().count("\n") == 3


@by_files
def test_a_private_link_to_the_teams_hook_leaves_its_committed_line_alone(billing, init_hook):
    with_hook(billing, SHELL)
    init_hook(billing)
    billing.git("commit", "-qam", "work")
    billing.git("config", "--unset", "core.hooksPath")
    (billing.path / ".git/hooks/post-commit").symlink_to("../../.githooks/post-commit")
    init_hook(billing)
    assert (billing.git("status", "--porcelain"), heard(billing)) == ("", ["spoke", "team"])


def test_a_renamed_hook_that_was_committed_whole_stays_so(billing, init_hook):
    wrap_as_the_first_release_did(with_hook(billing, PYTHON))
    billing.commit("both")
    init_hook(billing)
    assert (billing.git("status", "--porcelain"), heard(billing)) == ("", ["spoke", "team"])
