"""Installing the git hooks and the agents', and seeing what that changed."""

import os
import re
import shutil
import subprocess

import pytest

from neuro_decisions.githooks import scripts
from support.repos import SCRIPTS

GIT_VERSION = [int(n) for n in re.findall(r"\d+", subprocess.getoutput("git version"))[:2]]
CONFIG_HOOKS = GIT_VERSION >= [2, 54]
by_files = pytest.mark.skipif(CONFIG_HOOKS, reason="this git is given the hooks in its config")

HOOK_FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/neuro-decisions.json",
}
PLUGIN = ".opencode/plugins/neuro-decisions.js"
EVERY_AGENT = [f"--agent={name}" for name in (*HOOK_FILES, "opencode")]


def files_in(folder):
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith(".git/")}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def snapshot(*folders):
    return {
        path: (os.readlink(path) if path.is_symlink() else path.read_bytes(), path.lstat().st_mode)
        for folder in folders
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    }


class Installation:
    """The real command, in a folder off PATH, beside a hook program that notes each start."""

    def __init__(self, folder):
        self.calls_file = folder / "calls"
        self.program = script(
            folder / "neuro-decisions-git-hook",
            '#!/bin/sh\necho "$*" >> "${0%/*}/calls"\necho spoke\nexit "${CODE:-0}"\n',
        )
        self.command = shutil.copy(SCRIPTS / "neuro-decisions", folder)

    def __call__(self, repo, *arguments, **options):
        return repo.run(self.command, "init-hook", *arguments, **options)

    def calls(self):
        lines = self.calls_file.read_text().splitlines() if self.calls_file.exists() else []
        self.calls_file.unlink(missing_ok=True)
        return lines


def wrap_as_the_first_release_did(hook):
    """It renamed any hook, and put its own script in that place."""
    hook.rename(hook.with_name(f"before-neuro-decisions-{hook.name}"))
    script(hook, (scripts.SHEBANG + scripts.block(hook.name, scripts.relay(hook.name))).decode())
