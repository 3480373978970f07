"""Installing and removing the git hooks, by whichever way in disturbs the least."""

import contextlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import config, excludes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.githooks import scripts
from neuro_decisions.githooks.setup import git_lfs, managers, slots
from neuro_decisions.githooks.setup.hook_checks import HookState, calls_ours, examine
from neuro_decisions.githooks.setup.site import HOOKS, LINT_HOOK, Site, config_section, survey
from neuro_decisions.model.deeds import did
from neuro_decisions.programs import program_path
from neuro_decisions.userfiles import display, refuse_committed_escape, replace_content


class HookSetup(NamedTuple):
    hooks: list[HookState]
    notes: list[str]


class _Plan(NamedTuple):
    """How one hook gets in. Working this out is all that can be refused."""

    hook: str
    config: bool = False
    slot: Path | None = None
    manager_file: Path | None = None  # or a team's own hook, which gets a line in the same way
    relayed: bool = False  # whether the script in the git directory is needed


def require_work_tree(repository: Worktree) -> None:
    if repository.root is None:
        raise DecisionsError("a bare repository has no commit hooks; run this in a clone of it")


def install(repository: Worktree, *, lint: bool = False) -> HookSetup:
    require_work_tree(repository)
    site = survey(repository)
    if site.turned_off:
        raise DecisionsError(
            "git's hooks are turned off, as core.hooksPath or .git/hooks is no folder; "
            "`git config --show-origin core.hooksPath` shows any setting"
        )
    program = program_path(scripts.PROGRAM)
    linting = lint or examine(site, LINT_HOOK).installed
    plans = [_plan(site, hook) for hook in ((*HOOKS, LINT_HOOK) if linting else HOOKS)]
    try:
        notes = [note for plan in plans for note in _carry_out(site, plan, program)]
    finally:
        states = [examine(site, plan.hook) for plan in plans]
        if running := [state.hook for state in states if not state.problem]:
            did(f"installed {', '.join(running)}")
    if shutil.which("git-lfs") and not site.uses_lfs and _has_lfs_slots(site):
        notes.append(
            "If you set up Git LFS here, `git lfs install` will say that a hook already exists. "
            "Run `init-hook` again then, and both will work."
        )
    return HookSetup(states, list(dict.fromkeys(notes)))


def _has_lfs_slots(site: Site) -> bool:
    """Whether we alone stand where Git LFS would put its hooks."""
    files = [(site.folder / hook, hook) for hook in git_lfs.HOOKS]
    return all(slots.is_ours(file) and not slots.wraps_another(file, hook) for file, hook in files)


def uninstall(repository: Worktree) -> HookSetup:
    """Removes every hook of ours. The outcome lists those that were there."""
    site = survey(repository)
    states = [examine(site, hook) for hook in (*HOOKS, LINT_HOOK)]
    notes = []
    for state in states:
        notes += _withdraw(site, _Plan(state.hook))
        if state.installed:
            did(f"removed {state.hook}")
    with contextlib.suppress(OSError):
        site.own_script(LINT_HOOK).parent.rmdir()
    if site.shared and any(state.where not in (None, "git config") for state in states):
        notes.append(f"Other repositories that use {site.folder} need `init-hook` again.")
    return HookSetup([state for state in states if state.installed], notes)


def _fits_config(site: Site, hook: str) -> bool:
    """A GUI client may bring an older git, so config is used only where files are a poor way in."""
    if not site.config_hooks:
        return False
    if site.private:
        return bool(managers.lefthook_configs(site.root)) or site.uses_lfs
    # What relays to us already may serve other clones, and with config too we would run twice.
    return not calls_ours(site.teams_hook(hook) or site.slot(hook))


def _plan(site: Site, hook: str) -> _Plan:
    if _fits_config(site, hook):
        return _Plan(hook, config=True, relayed=True)
    owner = site.owner(hook)
    plan = _Plan(hook, slot=None if owner in ("husky", "lefthook") else site.slot(hook))
    if owner == "husky":
        plan = plan._replace(manager_file=site.folder.parent / hook)
    elif owner == "lefthook" or managers.lefthook_wants(site.root, hook):
        plan = plan._replace(manager_file=managers.lefthook_local(site.root))
    if plan.slot and (theirs := site.teams_hook(hook)):
        plan = _beside_the_teams(plan, theirs)
    refuse_committed_escape(site.repository, plan.manager_file or site.folder)
    if plan.manager_file:
        _with_our_line(plan.manager_file, hook)
    return plan._replace(relayed=bool(plan.manager_file) or not site.private)


def _beside_the_teams(plan: _Plan, theirs: Path) -> _Plan:
    """Whatever we do to it has to be safe to commit on its own. `examine` tells of the rest."""
    script = slots.content(theirs)
    if git_lfs.is_its_script(script) and not theirs.is_symlink():
        return plan
    by_hand = calls_ours(theirs) and not managers.has_line(script, plan.hook)
    editable = managers.takes_a_line(theirs) and not by_hand
    return _Plan(plan.hook, manager_file=plan.slot if editable else None)


def _with_our_line(file: Path, hook: str) -> bytes:
    if file.name.startswith(hook):
        return managers.with_shell_line(slots.content(file), hook)
    return managers.with_lefthook_line(file, hook)


def _carry_out(site: Site, plan: _Plan, program: str) -> list[str]:
    hook, repository, slot = plan.hook, site.repository, site.slot(plan.hook)
    if plan.relayed:
        replace_content(site.own_script(hook), scripts.standalone(hook, program))
        site.own_script(hook).chmod(0o755)
    was_renamed = site.teams_hook(hook) not in (None, slot)
    notes = _withdraw(site, plan)
    if was_renamed:
        name = display(slot, repository.root)
        notes.append(f"{name} is your hook again. If our script was committed there, commit this.")
    if plan.config:
        # Git appends its arguments to the command.
        command = f"run() {{ {scripts.relay(hook)}; }}; run"
        for key, value in (("command", command), ("event", hook)):
            config.put(repository, f"{config_section(hook)}.{key}", value)
    if plan.manager_file:
        if not plan.manager_file.exists():
            excludes.hide(repository, plan.manager_file)
        replace_content(plan.manager_file, _with_our_line(plan.manager_file, hook))
        if excludes.is_tracked(repository, plan.manager_file):
            notes.append(_tracked(site, plan.manager_file))
    if plan.slot:
        body = scripts.call(hook, program) if site.private else scripts.relay(hook)
        notes += _occupy(site, plan.slot, hook, body)
    return notes


def _occupy(site: Site, slot: Path, hook: str, body: str) -> list[str]:
    repository = site.repository
    if not os.path.lexists(slot):
        excludes.hide(repository, slot)
    notes = slots.occupy(slot, hook, body)
    if excludes.is_tracked(repository, slot):
        notes.append(_tracked(site, slot))
    else:
        for added in (slots.kept_path(site.folder, hook), slots.namesake_folder(site.folder)):
            if os.path.lexists(added):
                excludes.hide(repository, added)
    if site.shared:
        notes.append(
            f"{site.folder} (core.hooksPath) may be shared with other repositories. "
            "The hooks act only in those where `init-hook` was run."
        )
    return notes


def _tracked(site: Site, file: Path) -> str:
    return (
        f"{display(file, site.repository.root)} is tracked, and was changed. Commit it or not: "
        "it holds no path of yours, and adds nothing for those without neuro-decisions."
    )


def _withdraw(site: Site, keep: _Plan) -> list[str]:
    """Takes a hook out of every way in but those of `keep`, so that it never runs twice."""
    hook, repository = keep.hook, site.repository
    notes = []
    if not keep.config and site.in_config(hook):
        config.remove_section(repository, config_section(hook))
    teams = [] if site.private or site.slot(hook).is_symlink() else [site.slot(hook)]
    for file in (site.folder.parent / hook, *teams, managers.lefthook_local(site.root)):
        if file != keep.manager_file and managers.has_line(slots.content(file), hook):
            refuse_committed_escape(repository, file)
            rest = managers.without_line(slots.content(file), hook)
            if rest or file in teams or excludes.is_tracked(repository, file):
                replace_content(file, rest)
            else:
                file.unlink()
                excludes.unhide(repository, file)
    wanted = os.path.realpath(keep.slot) if keep.slot else None
    for folder in (Path(repository.common_dir, "hooks"), site.folder):
        # pre-commit and lefthook rename what they find.
        for slot in (folder / f"{hook}{suffix}" for suffix in ("", ".legacy", ".old")):
            if slots.is_ours(slot) and os.path.realpath(slot) != wanted:
                notes += slots.vacate(slot, hook)
                for added in (slot, slots.kept_path(folder, hook), slots.namesake_folder(folder)):
                    if added == slot or not os.path.lexists(added):
                        excludes.unhide(repository, added)
    if not keep.relayed:
        site.own_script(hook).unlink(missing_ok=True)
    return notes
