"""Git LFS wants post-commit and post-merge too. Both get them, whichever came first."""

import shutil

import pytest

from support.installing import snapshot, wrap_as_the_first_release_did

pytestmark = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")


def install_lfs(repo, **options):
    return repo.run("git", "lfs", "install", "--local", **options)


def assert_both_work(repo, init_hook):
    install_lfs(repo)
    init_hook.calls()
    trace = {"GIT_TRACE": "1"}
    repo.git("switch", "-qc", "topic")
    said = repo.run("git", "commit", "--allow-empty", "-qm", "x", env=trace).stderr
    repo.git("switch", "-q", "main")
    said += repo.run("git", "merge", "-q", "topic", env=trace).stderr
    assert "git-lfs post-commit" in said and "git-lfs post-merge" in said
    assert init_hook.calls() == ["post-commit", "post-merge 0"]
    assert "lfs install" not in repo.cli("doctor").stdout


@pytest.mark.parametrize("folder", [".git/hooks", ".githooks"])
def test_with_lfs_first(billing, init_hook, folder):
    if folder == ".githooks":
        billing.git("config", "core.hooksPath", folder)
    install_lfs(billing)
    billing.commit("hooks")
    before = snapshot(billing.path / folder)
    assert "LFS" not in init_hook(billing).stdout
    init_hook(billing)
    assert_both_work(billing, init_hook)
    init_hook(billing, "--uninstall")
    assert snapshot(billing.path / folder) == before


def test_with_ours_first_it_is_said_what_to_do(billing, init_hook):
    assert "`git lfs install` will say" in init_hook(billing).stdout
    assert "Hook already exists" in install_lfs(billing, check=False).stderr
    assert "`git lfs install` fails" in billing.cli("doctor").stdout
    init_hook(billing)
    assert_both_work(billing, init_hook)
    init_hook(billing, "--uninstall")
    install_lfs(billing)


def test_after_lfs_has_written_over_ours(billing, init_hook):
    init_hook(billing)
    billing.git("lfs", "install", "--local", "--force")
    assert billing.cli("doctor", check=False).returncode == 1
    init_hook(billing)
    assert_both_work(billing, init_hook)


def test_hooks_of_lfs_that_the_first_release_renamed_are_put_back(billing, init_hook):
    install_lfs(billing)
    hooks = billing.path / ".git/hooks"
    before = snapshot(hooks)
    for hook in ("post-commit", "post-merge"):
        wrap_as_the_first_release_did(hooks / hook)
    init_hook(billing)
    assert_both_work(billing, init_hook)
    init_hook(billing, "--uninstall")
    assert snapshot(hooks) == before
