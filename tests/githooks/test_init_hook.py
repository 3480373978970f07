"""The git hooks get in beside whatever is there, and leave no trace when they go."""

import json
import os
import re
import shutil
import sys

import pytest
import yaml

from support.installing import CONFIG_HOOKS, by_files, script, snapshot
from support.repos import FIXTURES, Repo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are sh scripts")


def test_the_installed_scripts_do_not_change(repo):
    repo.cli("init-hook", "--lint")
    hooks = ("post-commit", "post-merge", "post-rewrite", "commit-msg")
    installed = "\n".join((repo.path / ".git/hooks" / hook).read_text() for hook in hooks)
    pinned = FIXTURES / "installed-git-hooks.txt"
    assert re.sub(r"program=.*/", "program=/venv/bin/", installed) == pinned.read_text()


def test_each_operation_starts_the_program_once(billing, init_hook):
    billing.git("switch", "-qc", "topic")
    for name in "abc":
        billing.commit(name, {name: name})
    billing.git("switch", "-q", "main")
    init_hook(billing)
    init_hook(billing)

    billing.commit("more", {"more": "more"})
    assert init_hook.calls() == ["post-commit"]
    billing.git("commit", "--amend", "-qm", "reworded")
    assert init_hook.calls() == ["post-commit"]
    billing.git("rebase", "-q", "main", "topic")
    assert init_hook.calls() == ["post-rewrite rebase"]
    billing.git("switch", "-q", "main")
    billing.git("merge", "-q", "topic")
    assert init_hook.calls() == ["post-merge 0"]


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_rebase_in_a_linked_worktree_waits_for_its_end(billing, init_hook, tmp_path, backend):
    billing.git("worktree", "add", "-qb", "topic", tmp_path / "a linked tree")
    linked = Repo(tmp_path / "a linked tree")
    linked.commit("one", {"one": "1"})
    linked.commit("two", {"two": "2"})
    billing.commit("more", {"more": "more"})
    init_hook(linked)
    linked.git("rebase", "-q", backend, "main")
    assert init_hook.calls() == ["post-rewrite rebase"]


def test_an_existing_hook_keeps_its_arguments_and_stdin(billing, init_hook):
    hooks = billing.path / ".git/hooks"
    script(
        hooks / "post-rewrite",
        f"#!{sys.executable}\nimport sys\nprint('mine:', sys.argv[1:], sys.stdin.read().split())\n",
    )
    before = snapshot(hooks, billing.path / ".git/info")
    assert "Your post-rewrite hook still runs" in init_hook(billing).stdout
    init_hook(billing)

    old = billing.git("rev-parse", "HEAD")
    said = billing.run("git", "commit", "--amend", "-qm", "reworded").stderr
    assert said.count(f"mine: ['amend'] ['{old}', '{billing.git('rev-parse', 'HEAD')}']") == 1

    init_hook(billing, "--uninstall")
    assert snapshot(hooks, billing.path / ".git/info") == before


def test_a_hook_that_acts_on_its_own_name_still_does(billing, init_hook):
    hooks = billing.path / ".git/hooks"
    script(hooks / "library.sh", 'echo "dispatching $(basename "$0")"\n')
    script(billing.path / "tools/dispatch", '#!/bin/sh\n. "$(dirname "$0")/library.sh"\n')
    (hooks / "post-commit").symlink_to("../../tools/dispatch")
    before = snapshot(hooks, billing.path / "tools")
    init_hook(billing)
    said = billing.run("git", "commit", "--allow-empty", "-qm", "next").stderr
    assert said == "dispatching post-commit\nspoke\n"

    init_hook(billing, "--uninstall")
    assert snapshot(hooks, billing.path / "tools") == before
    assert not list(hooks.parent.glob("*hooks-before*"))


@pytest.mark.parametrize("parts", ['"$0".d/*', '"${0}".*', '"${BASH_SOURCE[0]}".d/*'])
def test_a_dispatcher_still_finds_the_parts_named_after_it(billing, init_hook, parts):
    hooks = billing.path / ".git/hooks"
    part = "post-commit.d/one" if ".d" in parts else "post-commit.one"
    script(hooks / part, "#!/bin/sh\necho part\n")
    script(hooks / "post-commit", f'#!/usr/bin/env bash\nfor f in {parts}; do "$f"; done\n')
    init_hook(billing)
    assert billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr == "part\nspoke\n"


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_a_node_hook_in_a_package_of_modules_still_runs(billing, init_hook):
    billing.write({"package.json": '{"type": "module"}'})
    script(billing.path / ".git/hooks/post-commit", '#!/usr/bin/env node\nconsole.log("mine")\n')
    init_hook(billing)
    assert billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr == "mine\nspoke\n"


def test_an_empty_hooks_path_is_refused_as_turning_hooks_off(billing):
    billing.git("config", "core.hooksPath", "")
    assert "turned off" in billing.cli("init-hook", check=False).stderr
    assert billing.git("status", "--porcelain", "--ignored") == ""


def test_a_hook_that_was_switched_off_stays_off(billing, init_hook):
    script(billing.path / ".git/hooks/post-commit", "#!/bin/sh\necho mine\n").chmod(0o644)
    init_hook(billing)
    assert billing.run("git", "commit", "--allow-empty", "-qm", "next").stderr == "spoke\n"


def test_lines_added_to_our_script_run_and_are_never_lost(billing, init_hook):
    hook = billing.path / ".git/hooks/post-commit"
    init_hook(billing)
    hook.write_text(hook.read_text() + "echo added\n")
    init_hook(billing)
    assert billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr == "spoke\nadded\n"
    init_hook(billing, "--uninstall")
    assert hook.read_text() == "#!/bin/sh\necho added\n"


def test_a_hook_written_over_ours_does_not_cost_the_one_before_it(billing, init_hook):
    hook = script(billing.path / ".git/hooks/post-commit", "#!/bin/sh\necho first\n")
    init_hook(billing)
    script(hook, "#!/bin/sh\necho second\n")
    assert "before-neuro-decisions-post-commit.saved-1" in init_hook(billing).stdout
    assert billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr == "second\nspoke\n"
    assert "first" in next(hook.parent.glob("*.saved-1")).read_text()


@pytest.mark.parametrize(("code", "blocked"), [(0, False), (1, False), (2, False), (3, True)])
def test_only_exit_code_3_blocks_a_commit(billing, init_hook, code, blocked):
    init_hook(billing, "--lint")
    env = {"CODE": str(code)}
    done = billing.run("git", "commit", "--allow-empty", "-qm", "x", env=env, check=False)
    assert bool(done.returncode) == blocked
    assert init_hook.calls()[0] == "commit-msg .git/COMMIT_EDITMSG"


def test_an_existing_commit_msg_hook_can_still_refuse(billing, init_hook):
    script(billing.path / ".git/hooks/commit-msg", '#!/bin/sh\nexec grep -q ticket "$1"\n')
    init_hook(billing, "--lint")
    assert billing.run("git", "commit", "--allow-empty", "-qm", "x", check=False).returncode
    billing.git("commit", "--allow-empty", "-qm", "ticket 7")


@pytest.mark.parametrize("remains", [None, "#!/gone/python\n", "#!/bin/sh\necho broken; exit 1\n"])
def test_the_hooks_are_silent_once_the_package_is_gone(billing, init_hook, remains):
    init_hook(billing, "--lint")
    init_hook.program.unlink()
    if remains:
        script(init_hook.program, remains)
    env = {"PATH": os.defpath}
    done = billing.run(shutil.which("git"), "commit", "--allow-empty", "-qm", "x", env=env)
    assert done.stdout + done.stderr == ""


def test_a_tracked_hooks_folder_gets_no_path_of_ours(billing, init_hook):
    script(billing.path / ".githooks/post-commit", "#!/bin/sh\necho team\n")
    billing.commit("hooks")
    billing.git("config", "core.hooksPath", ".githooks")
    before = snapshot(billing.path / ".githooks", billing.path / ".git/info")
    said = init_hook(billing, cwd="src").stdout
    assert CONFIG_HOOKS or ".githooks/post-commit is tracked" in said
    assert not any(b"venv" in text for text, _ in snapshot(billing.path / ".githooks").values())
    told = billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr
    assert sorted(told.split()) == ["spoke", "team"]

    init_hook(billing, "--uninstall")
    assert snapshot(billing.path / ".githooks", billing.path / ".git/info") == before
    assert billing.git("config", "core.hooksPath") == ".githooks"
    assert "neuro" not in (billing.path / ".git/config").read_text()


def test_a_shared_hooks_folder_acts_only_where_asked(billing, init_hook, tmp_path):
    billing.git("config", "--global", "core.hooksPath", "~/my hooks")
    said = init_hook(billing).stdout
    assert CONFIG_HOOKS or "shared with other repositories" in said
    Repo.create(tmp_path / "other").commit("elsewhere")
    assert init_hook.calls() == []
    billing.commit("here")
    assert init_hook.calls() == ["post-commit"]


def test_hooks_that_are_turned_off_are_not_reported_as_installed(billing):
    billing.git("config", "core.hooksPath", os.devnull)
    done = billing.cli("init-hook", check=False)
    assert done.returncode == 1
    assert "core.hooksPath" in done.stderr
    assert "Installed" not in done.stdout


@pytest.mark.parametrize("ours_first", [True, False])
def test_pre_commit_and_our_hook_both_run(billing, init_hook, ours_first):
    hook = {"id": "a", "name": "theirs", "entry": "true", "language": "system", "always_run": True}
    config = {"repos": [{"repo": "local", "hooks": [hook]}]}
    billing.commit("config", {".pre-commit-config.yaml": json.dumps(config)})
    if ours_first:
        init_hook(billing)
    billing.run("pre-commit", "install", "-t", "post-commit")
    assert "post-commit.legacy" in init_hook(billing).stdout
    said = billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr
    assert "theirs" in said
    assert init_hook.calls() == ["post-commit"]

    init_hook(billing, "--uninstall")
    assert [path.name for path in billing.path.glob(".git/hooks/post-commit*")] == ["post-commit"]


def set_up_husky(repo):
    """Husky itself where it is installed, and otherwise the layout of its version 9."""
    if shutil.which("husky"):
        repo.run("husky")
        return
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.write({".husky/_/.gitignore": "*", ".husky/_/h": ""})
    for hook in ("post-commit", "post-merge", "post-rewrite", "commit-msg"):
        shim = f'#!/bin/sh\n[ ! -f .husky/{hook} ] || sh -e .husky/{hook} "$@"\n'
        script(repo.path / ".husky/_" / hook, shim)


def test_husky_runs_our_hook_after_it_regenerates_its_own(billing, init_hook, tmp_path):
    billing.commit("husky", {".husky/post-commit": "exec echo theirs"})
    init_hook(billing)
    set_up_husky(billing)
    init_hook(billing, "--lint")
    set_up_husky(billing)
    said = billing.run("git", "commit", "--allow-empty", "-qam", "x").stderr
    assert "theirs" in said
    assert init_hook.calls() == ["commit-msg .git/COMMIT_EDITMSG", "post-commit"]
    assert billing.git("status", "--porcelain") == ""

    teammate = billing.clone(tmp_path / "teammate")
    set_up_husky(teammate)
    assert teammate.run("git", "commit", "--allow-empty", "-qm", "x").stderr == "theirs\n"

    init_hook(billing, "--uninstall")
    assert sorted(os.listdir(billing.path / ".husky")) == ["_", "post-commit"]
    assert (billing.path / ".husky/post-commit").read_text() == "exec echo theirs"


@by_files
def test_husky_that_is_not_set_up_is_reported(billing):
    billing.git("config", "core.hooksPath", ".husky/_")
    done = billing.cli("init-hook", check=False)
    assert done.returncode == 1
    assert "npx husky" in done.stderr
    assert "Installed" not in done.stdout


LEFTHOOK = "post-commit:\n  commands:\n    theirs:\n      run: echo theirs\n"


@by_files
@pytest.mark.parametrize(
    "local",
    [
        None,
        "# mine\ncolors: false",
        "---\r\npost-commit:\r\n    parallel: true  # quick\r\n",
        "post-commit:\n  commands:\n    mine:\n      run: echo mine\n",
    ],
)
def test_lefthook_gets_one_line_in_its_local_file(billing, init_hook, local):
    billing.commit("lefthook", {"lefthook.yml": LEFTHOOK})
    script(billing.path / ".git/hooks/post-commit", "#!/bin/sh\n# call_lefthook\n")
    file = billing.path / "lefthook-local.yml"
    if local:
        file.write_bytes(local.encode())
    init_hook(billing)
    init_hook(billing)

    settings = yaml.safe_load(file.read_text())
    billing.run("sh", "-c", settings["post-commit"]["commands"]["neuro-decisions"]["run"])
    assert [call.split()[0] for call in init_hook.calls()] == ["post-commit"]
    assert local or billing.git("status", "--porcelain") == ""
    init_hook(billing, "--uninstall")
    assert file.read_bytes() == local.encode() if local else not file.exists()


@by_files
def test_a_lefthook_file_that_cannot_take_a_line_is_refused(billing):
    billing.write({"lefthook.yml": LEFTHOOK, "lefthook-local.yml": "{colors: false}\n"})
    before = snapshot(billing.path / ".git/hooks")
    done = billing.cli("init-hook", check=False)
    assert done.returncode == 1
    assert "lefthook-local.yml" in done.stderr
    assert snapshot(billing.path / ".git/hooks") == before


@pytest.mark.skipif(not shutil.which("lefthook"), reason="needs lefthook")
@pytest.mark.parametrize("ours_first", [True, False])
def test_real_lefthook_runs_our_hook_once(billing, init_hook, ours_first):
    billing.commit(
        "lefthook", {"lefthook.yml": LEFTHOOK + LEFTHOOK.replace("post-commit", "commit-msg")}
    )
    if ours_first:
        init_hook(billing, "--lint")
    billing.run("lefthook", "install")
    if not ours_first:
        init_hook(billing, "--lint")
    assert "theirs" in billing.run("git", "commit", "--allow-empty", "-qm", "x").stderr
    assert init_hook.calls() == ["commit-msg .git/COMMIT_EDITMSG", "post-commit"]
    init_hook(billing, "--uninstall")
    billing.commit("after")
    assert init_hook.calls() == []


@pytest.mark.parametrize("manager", ["husky", "lefthook", "pre-commit"])
def test_under_a_real_manager_each_operation_says_once_what_went_stale(billing, manager):
    if not shutil.which(manager):
        pytest.skip(f"needs {manager}")
    hooks = ("post-commit", "post-merge", "post-rewrite")
    lefthook = "".join(LEFTHOOK.replace("post-commit", hook) for hook in hooks)
    files, command = {
        "husky": ({".husky/post-commit": "echo theirs\n"}, []),
        "lefthook": ({"lefthook.yml": lefthook}, ["install"]),
        "pre-commit": (
            {".pre-commit-config.yaml": "repos: []\n"},
            ["install", *(f"--hook-type={hook}" for hook in hooks)],
        ),
    }[manager]
    billing.write(files)
    billing.run(manager, *command)
    billing.cli("init-hook")
    base = billing.commit(manager)
    billing.cli("doctor")

    def notices(*arguments):
        return billing.run("git", *arguments).stderr.count("STALE")

    billing.git("switch", "-qc", "topic")
    billing.write({"src/fees.ts": "export const roundFee = 1;\n"})
    assert notices("commit", "-qm", "rewrite", "src/fees.ts") == 1
    billing.git("switch", "-q", "main")
    assert notices("merge", "-q", "topic") == 1
    billing.git("reset", "-q", "--keep", base)
    billing.git("commit", "--allow-empty", "-qm", "elsewhere")
    assert notices("rebase", "-q", "topic") == 1


def test_the_history_is_scanned_before_the_first_hook_runs(billing, tmp_path):
    assert Repo(tmp_path).json("init-hook", billing.path)["total"] == 1
    assert billing.json("scan")["new"] == 0


@by_files
def test_a_committed_link_cannot_lead_the_installer_outside(billing, tmp_path):
    outside = script(tmp_path / "profile", "mine\n")
    set_up_husky(billing)
    (billing.path / ".husky/post-merge").symlink_to(outside)
    billing.commit("link")
    done = billing.cli("init-hook", check=False)
    assert done.returncode == 1
    assert "committed link" in done.stderr
    assert outside.read_text() == "mine\n"


def test_a_folder_that_is_no_repository_is_refused(tmp_path):
    done = Repo(tmp_path).cli("init-hook", ".", check=False)
    assert done.returncode == 1
    assert "not in a git repository" in done.stderr
