"""Whether git would really run each of our hooks."""

import os
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.git import config
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.githooks import scripts
from neuro_decisions.githooks.setup import managers
from neuro_decisions.githooks.setup.site import (
    HOOKS,
    LINT_HOOK,
    OWN_FOLDER,
    Site,
    config_section,
    survey,
)
from neuro_decisions.githooks.setup.slots import content, is_in_lfs_way, is_ours
from neuro_decisions.programs import can_start
from neuro_decisions.upkeep.checkup import OFF, OK, PROBLEM, WARNING, Checkup
from neuro_decisions.userfiles import display


class HookState(NamedTuple):
    hook: str
    installed: bool  # some part of it is there, whether or not it runs
    where: str | None = None
    problem: str | None = None  # None when it runs
    fix: str | None = None


def calls_ours(script: Path) -> bool:
    """By our block, by our line, or in its owner's own words."""
    return is_ours(script) or OWN_FOLDER.encode() in content(script)


def examine(site: Site, hook: str) -> HookState:
    again = "neuro-decisions init-hook" + (" --lint" if hook == LINT_HOOK else "")
    owner = site.owner(hook)
    script = site.own_script(hook)
    if site.in_config(hook):
        where = "git config"
        if not site.config_hooks:
            return HookState(hook, True, where, "this git is too old to run it from there", again)
        switch = f"{config_section(hook)}.enabled"
        if config.is_false(site.repository, switch):
            return HookState(hook, True, where, "it is turned off", f"git config --unset {switch}")
    else:
        entry = _entry(site, hook)
        if entry is None:
            return _absent(site, hook, again)
        where = display(entry, site.repository.root)
        if obstacle := _obstacle(site, hook, entry):
            return HookState(hook, True, where, *obstacle)
        if owner not in ("husky", "lefthook") and scripts.program_in(content(entry)):
            script = entry
    program = scripts.program_in(content(script))
    if program is None or not os.access(script, os.X_OK):
        return HookState(hook, True, where, "it is not turned on in this clone", again)
    if not can_start(program if os.access(program, os.X_OK) else scripts.PROGRAM):
        return HookState(hook, True, where, f"{program} is gone, or its Python is", again)
    return HookState(hook, True, where)


def findings(repository: Worktree) -> list[Checkup]:
    if repository.root is None:
        return []
    site = survey(repository)
    states = [examine(site, hook) for hook in (*HOOKS, LINT_HOOK)]
    if not any(state.installed for state in states):
        return [Checkup("git hooks", OFF, "not installed", "neuro-decisions init-hook")]
    return [
        Checkup(hook, PROBLEM, f"git will not run it: {problem}", fix)
        if problem
        else _running(site, hook, f"git runs it from {where}")
        for hook, installed, where, problem, fix in states
        if installed or hook != LINT_HOOK
    ]


def _running(site: Site, hook: str, detail: str) -> Checkup:
    slot = site.slot(hook)
    if (theirs := site.teams_hook(hook)) and theirs != slot:
        harm = f"a commit of that without {theirs.name} stops that hook for everyone else"
    elif is_in_lfs_way(site.folder / hook, hook):
        harm = "`git lfs install` fails on that"
    else:
        return Checkup(hook, OK, detail)
    return Checkup(hook, WARNING, f"{detail}, but {harm}", "neuro-decisions init-hook")


def _entry(site: Site, hook: str) -> Path | None:
    """The file of ours, or with our line, on the way that git takes."""
    owner = site.owner(hook)
    if owner == "husky":
        file = site.folder.parent / hook
    elif owner == "lefthook":
        file = managers.lefthook_local(site.root)
    else:
        return site.slot(hook) if calls_ours(site.slot(hook)) else None
    return file if managers.has_line(content(file), hook) else None


def _absent(site: Site, hook: str, again: str) -> HookState:
    folders = (site.folder, Path(site.repository.common_dir, "hooks"))
    left = [folder / f"{hook}{suffix}" for folder in folders for suffix in ("", ".old", ".legacy")]
    if not site.own_script(hook).exists() and not any(map(is_ours, left)):
        return HookState(hook, False, None, "not installed", again)
    if site.turned_off:
        problem = "core.hooksPath names no folder, which turns hooks off"
        return HookState(hook, True, None, problem, "git config --unset core.hooksPath")
    if (theirs := site.teams_hook(hook)) and not managers.takes_a_line(theirs):
        name, own = (display(p, site.repository.root) for p in (theirs, site.own_script(hook)))
        problem = f"{name} is for committing and is no plain shell script, so we leave it as it is"
        fix = f"have it pass its arguments to {own} where that exists; or, on git 2.54, {again}"
        return HookState(hook, True, None, problem, fix)
    taker = site.owner(hook) or f"the folder {display(site.folder, site.repository.root)}"
    return HookState(hook, True, None, f"git now goes to {taker}, which does not run it", again)


def _obstacle(site: Site, hook: str, entry: Path) -> tuple[str, str] | None:
    owner = site.owner(hook)
    first = site.folder / hook
    if owner == "husky" and not first.exists():
        return "husky has not set up this worktree", "npx husky"
    if owner in ("husky", "lefthook") and os.environ.get(owner.upper()) == "0":
        return f"{owner.upper()}=0 turns {owner} off", f"unset {owner.upper()}"
    for file in (first, entry) if owner == "pre-commit" else (first,):
        if not os.access(file, os.X_OK):
            name = display(file, site.repository.root)
            return f"{name} is not executable", f"chmod +x {name}"
    return None
