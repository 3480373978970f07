"""Installing and removing the git hooks, by whichever way in disturbs the least."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import config, excludes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.githooks import scripts
from neuro_decisions.githooks.setup import managers, slots
from neuro_decisions.githooks.setup.hook_checks import HookState, examine
from neuro_decisions.githooks.setup.site import HOOKS, LINT_HOOK, Site, config_section, survey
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
    manager_file: Path | None = None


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
    notes = [note for plan in plans for note in _carry_out(site, plan, program)]
    return HookSetup([examine(site, plan.hook) for plan in plans], list(dict.fromkeys(notes)))


def uninstall(repository: Worktree) -> HookSetup:
    """Removes every hook of ours. The outcome lists those that were there."""
    site = survey(repository)
    states = [examine(site, hook) for hook in (*HOOKS, LINT_HOOK)]
    notes = [note for state in states for note in _withdraw(site, _Plan(state.hook))]
    with contextlib.suppress(OSError):
        site.own_script(LINT_HOOK).parent.rmdir()
    if site.shared and any(state.where not in (None, "git config") for state in states):
        notes.append(f"Other repositories that use {site.folder} need `init-hook` again.")
    return HookSetup([state for state in states if state.installed], notes)


def _plan(site: Site, hook: str) -> _Plan:
    # A GUI client may bring an older git, so config is used only where files are a poor way in.
    if site.config_hooks and (not site.private or managers.lefthook_configs(site.root)):
        return _Plan(hook, config=True)
    owner = site.owner(hook)
    plan = _Plan(hook, slot=None if owner in ("husky", "lefthook") else site.slot(hook))
    if owner == "husky":
        plan = plan._replace(manager_file=site.folder.parent / hook)
    elif owner == "lefthook" or managers.lefthook_wants(site.root, hook):
        plan = plan._replace(manager_file=managers.lefthook_local(site.root))
    refuse_committed_escape(site.repository, plan.manager_file or site.folder)
    if plan.manager_file:
        _with_our_line(site, plan.manager_file, hook)
    return plan


def _with_our_line(site: Site, file: Path, hook: str) -> bytes:
    if site.husky:
        return managers.with_husky_line(slots.content(file), hook)
    return managers.with_lefthook_line(file, hook)


def _carry_out(site: Site, plan: _Plan, program: str) -> list[str]:
    hook, repository = plan.hook, site.repository
    notes = _withdraw(site, plan)
    if plan.config or plan.manager_file or not site.private:
        replace_content(site.own_script(hook), scripts.standalone(hook, program))
        site.own_script(hook).chmod(0o755)
    if plan.config:
        # Git appends its arguments to the command.
        command = f"run() {{ {scripts.relay(hook)}; }}; run"
        for key, value in (("command", command), ("event", hook)):
            config.put(repository, f"{config_section(hook)}.{key}", value)
    if plan.manager_file:
        if not plan.manager_file.exists():
            excludes.hide(repository, plan.manager_file)
        replace_content(plan.manager_file, _with_our_line(site, plan.manager_file, hook))
        if excludes.is_tracked(repository, plan.manager_file):
            notes.append(_tracked(site, plan.manager_file, "Commit it or not"))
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
        notes.append(_tracked(site, slot, "Commit it with the files that it added, or none"))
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


def _tracked(site: Site, file: Path, advice: str) -> str:
    return (
        f"{display(file, site.repository.root)} is tracked, and was changed. {advice}: "
        "it holds no path of yours, and adds nothing for those without neuro-decisions."
    )


def _withdraw(site: Site, keep: _Plan) -> list[str]:
    """Takes a hook out of every way in but those of `keep`, so that it never runs twice."""
    hook, repository = keep.hook, site.repository
    notes = []
    site.own_script(hook).unlink(missing_ok=True)
    if not keep.config and site.in_config(hook):
        config.remove_section(repository, config_section(hook))
    for file in (site.folder.parent / hook, managers.lefthook_local(site.root)):
        if file != keep.manager_file and managers.has_line(slots.content(file), hook):
            refuse_committed_escape(repository, file)
            rest = managers.without_line(slots.content(file), hook)
            if rest or excludes.is_tracked(repository, file):
                replace_content(file, rest)
            else:
                file.unlink()
                excludes.unhide(repository, file)
    # A script that only relays may serve other clones, which still need it on an older git.
    spared = keep.config and not site.private
    folders = [Path(repository.common_dir, "hooks"), *([] if spared else [site.folder])]
    wanted = os.path.realpath(keep.slot) if keep.slot else None
    for folder in folders:
        # pre-commit and lefthook rename what they find.
        for slot in (folder / f"{hook}{suffix}" for suffix in ("", ".legacy", ".old")):
            if slots.is_ours(slot) and os.path.realpath(slot) != wanted:
                notes += slots.vacate(slot, hook)
                for added in (slot, slots.kept_path(folder, hook), slots.namesake_folder(folder)):
                    if added == slot or not os.path.lexists(added):
                        excludes.unhide(repository, added)
    return notes
