"""Installing and removing agents' hooks, skill and MCP server. A refusal comes before any write."""

import contextlib
import importlib.util
import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.agents.hosts import HOSTS, PROGRAM, Host
from neuro_decisions.agents.setup import hook_config, own_files, registration, settings_file
from neuro_decisions.agents.setup.drafts import Drafts
from neuro_decisions.agents.setup.features import FEATURES, GATE, TEACH, Features
from neuro_decisions.errors import DecisionsError, MissingExtra
from neuro_decisions.git import config, excludes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.programs import program_path
from neuro_decisions.userfiles import display, refuse_committed_escape

_EXECUTABLES = {"cursor": ("cursor", "cursor-agent")}

Switches = Mapping[str, bool | None]  # of each feature: on, off, or as it was


class FileWrite(NamedTuple):
    agent: str
    part: str  # "hooks", "skill" or "mcp"
    file: str
    changed: bool
    removed: bool = False
    features: tuple[str, ...] = ()  # that the hooks now have


class AgentSetup(NamedTuple):
    changes: list[FileWrite]
    notes: list[str]
    refusals: tuple[str, ...] = ()  # of agents that were only found


def found_hosts(root: str | None) -> list[Host]:
    """The agents that are on PATH, or have settings for this user or this repository."""

    def found(host: Host) -> bool:
        in_project = (f".{host.name}/", f"{host.name}.json", f"{host.name}.jsonc")
        return (
            os.path.isdir(host.user_folder)
            or any(root and os.path.exists(os.path.join(root, name)) for name in in_project)
            or any(map(shutil.which, _EXECUTABLES.get(host.name, (host.name,))))
        )

    return list(filter(found, HOSTS.values()))


def _features(drafts: Drafts, host: Host) -> Features:
    path = Path(host.hooks_file(drafts.root))
    # A file that cannot be read is refused when its own agent is set up.
    with contextlib.suppress(DecisionsError, OSError):
        if host.name == "opencode":
            return own_files.features_of_plugin(drafts[path])
        return hook_config.features_of(settings_file.parse(path, drafts[path]), host)
    return frozenset()


def installed_features(repository: Worktree | None, host: Host) -> Features:
    return _features(Drafts(repository), host)


def _change(drafts: Drafts, host: Host, part: str, path: Path, removed: bool = False) -> FileWrite:
    return FileWrite(host.name, part, display(path, drafts.root), path in drafts.contents, removed)


def install(
    repository: Worktree | None,
    named: Sequence[Host],
    found: Sequence[Host],
    *,
    mcp: bool,
    switches: Switches | None = None,
) -> AgentSetup:
    """Installs for one repository or, given none, for the user.

    Nobody asked for a host that was only found, so its refusal does not stop the others.
    """
    drafts, switches = Drafts(repository), switches or {}
    root, program = drafts.root, program_path(PROGRAM)
    changes: list[FileWrite] = []
    notes: list[str] = []
    refusals = []
    for host in dict.fromkeys([*named, *found]):
        before, had = dict(drafts.contents), _features(drafts, host)
        chosen = frozenset(name for name in FEATURES if _is_on(switches.get(name), name in had))
        try:
            hooks = _hook(drafts, host, program, chosen, notes)
            skill = _skill(drafts, host, notes) if TEACH in had | chosen else None
            server = _register(drafts, host) if mcp else None
        except DecisionsError as error:
            if host in named:
                raise
            drafts.contents = before
            refusals.append(f"{host.title} was not set up: {error}")
            continue
        changes += [change for change in (hooks, skill, server) if change]
        if host.next_step and hooks.changed and (root or host.name == "codex"):
            notes.append(host.next_step)
        if root and switches.get(GATE) is False and GATE in installed_features(None, host):
            notes.append(f"Your own {host.title} hooks still have the gate; see --user.")
    hooked = [HOSTS[change.agent] for change in changes if change.part == "hooks"]
    private = [host for host in hooked if drafts.private(host)]
    personal = [Path(host.hooks_file(root)) for host in private]
    personal += [path for host in private if (path := _personal_skill(drafts, host))]
    drafts.save()
    if repository:
        _unhide_skills(repository, drafts, private)
        for path in personal:
            excludes.hide(repository, Path(os.path.realpath(path)))
        if len(private) < len(hooked):
            config.put(repository, hook_config.ALIAS, f"!{shlex.quote(program)}")
        written = [path for path, content in drafts.contents.items() if content]
        if shared := [display(path, root) for path in written if path not in personal]:
            notes.append(f"Safe to commit, with no path of yours: {', '.join(shared)}.")
    notes += _server_notes(root) if mcp else []
    return AgentSetup(changes, list(dict.fromkeys(notes)), tuple(refusals))


def _is_on(switch: bool | None, was_on: bool) -> bool:
    return was_on if switch is None else switch


def _left_alone(drafts: Drafts, path: Path) -> str:
    return f"Left as it is, since you wrote or changed it: {display(path, drafts.root)}."


def _hook(
    drafts: Drafts, host: Host, program: str, chosen: Features, notes: list[str]
) -> FileWrite:
    path, user = Path(host.hooks_file(drafts.root)), drafts.root is None
    full_path = program if drafts.private(host) else None
    if host.name != "opencode":
        with drafts.settings(path) as settings:
            hook_config.add(path, settings, host, full_path, user, chosen)
    elif not drafts.is_the_users(path):
        drafts.put_own(path, own_files.plugin(full_path, user, chosen))
    elif PROGRAM.encode() in drafts[path] and chosen == _features(drafts, host):
        notes.append(_left_alone(drafts, path))
    else:
        raise DecisionsError(
            f"you wrote or changed {path}, so nothing was changed; move it away, and run this again"
        )
    return _change(drafts, host, "hooks", path)._replace(features=tuple(sorted(chosen)))


def _skill_file(drafts: Drafts, host: Host) -> Path:
    """One agent's folder of skills is often a link to another's."""
    path = own_files.skill_file(host, drafts.root)
    if drafts.repository:
        refuse_committed_escape(drafts.repository, path)
    return Path(os.path.realpath(path.parent), path.name)


def _learners(drafts: Drafts, path: Path) -> list[Host]:
    """The agents that are taught from this file."""
    taught = (host for host in HOSTS.values() if TEACH in _features(drafts, host))
    return [host for host in taught if _skill_file(drafts, host) == path]


def _personal_skill(drafts: Drafts, host: Host) -> Path | None:
    """Our skill, if it is in a folder of this agent's alone and the team does not have it."""
    path = own_files.skill_file(host, drafts.root)
    if TEACH not in _features(drafts, host) or path != _skill_file(drafts, host):
        return None
    return None if drafts.is_the_users(path) or drafts.tracked(path) else path


def _skill(drafts: Drafts, host: Host, notes: list[str]) -> FileWrite | None:
    """Makes it follow the hooks: it is there while any agent that reads it is taught."""
    path = _skill_file(drafts, host)
    if drafts.is_the_users(path):
        notes.append(_left_alone(drafts, path))
        return None
    learners = _learners(drafts, path)
    if not learners and drafts.tracked(path) and drafts.private(host):
        return None  # the team's, where the hooks were this user's alone
    drafts.put_own(path, own_files.skill() if learners else b"")
    change = _change(drafts, host, "skill", path, removed=not learners)
    return change if host in learners or (change.removed and change.changed) else None


def _unhide_skills(repository: Worktree, drafts: Drafts, hosts: Sequence[Host]) -> None:
    """Also one that stays because the user changed it."""
    for host in hosts:
        if TEACH not in _features(drafts, host):
            excludes.unhide(repository, own_files.skill_file(host, drafts.root))


def _register(drafts: Drafts, host: Host) -> FileWrite:
    path = registration.servers_file(host, drafts.root)
    shared = drafts.root is not None or drafts.tracked(path)
    program = registration.SERVER if shared else program_path(registration.SERVER)
    if host.name == "codex":
        drafts.put(path, registration.codex_config(path, drafts[path], program))
    else:
        with drafts.settings(path) as settings:
            registration.add(path, settings, host, program)
    return _change(drafts, host, "mcp", path)


def _server_notes(root: str | None) -> list[str]:
    notes = []
    if root and not shutil.which(registration.SERVER):
        notes.append(
            "The MCP server will not start while neuro-decisions is not on PATH; "
            "add it there, or use --user, which records its full path."
        )
    if missing := missing_server_extra():
        notes.append(f"The MCP server will not start yet: {missing}")
    return notes


def missing_server_extra() -> str | None:
    return None if importlib.util.find_spec("mcp") else str(MissingExtra("mcp"))


def _unhook(drafts: Drafts, host: Host, notes: list[str]) -> FileWrite:
    path = Path(host.hooks_file(drafts.root))
    if PROGRAM.encode() not in drafts[path]:
        pass
    elif host.name != "opencode":
        with drafts.settings(path) as settings:
            hook_config.remove(settings)
    elif drafts.is_the_users(path):
        notes.append(f"{_left_alone(drafts, path)} It runs until you delete it.")
    else:
        drafts.put(path, b"")
    return _change(drafts, host, "hooks", path, removed=True)


def uninstall(repository: Worktree | None, hosts: Sequence[Host]) -> AgentSetup:
    """Removes our hooks, skill and server. The outcome lists what was there."""
    drafts = Drafts(repository)
    staying = [host for host in HOSTS.values() if host not in hosts and host.is_hooked(drafts.root)]
    changes: list[FileWrite] = []
    notes: list[str] = []
    for host in dict.fromkeys(hosts):
        was_taught = TEACH in _features(drafts, host)
        changes.append(_unhook(drafts, host, notes))
        # The skill may have outlived the hooks, if those were deleted by hand.
        path = own_files.skill_file(host, drafts.root)
        has_skill = path.is_file() and (was_taught or not drafts.tracked(path))
        if has_skill and (skill := _skill(drafts, host, notes)):
            changes.append(skill)
        path = registration.servers_file(host, drafts.root)
        before = drafts[path]
        # Claude Code and Copilot read a project's servers from one file.
        wanted = any(registration.servers_file(other, drafts.root) == path for other in staying)
        if wanted or registration.SERVER.encode() not in before:
            continue
        if host.name == "codex":
            drafts.put(path, registration.codex_config(path, before, None))
        else:
            with drafts.settings(path) as settings:
                registration.remove(path, settings, host)
        if drafts[path] != before:
            changes.append(_change(drafts, host, "mcp", path, removed=True))
    drafts.save()
    if repository:
        for path in drafts.contents:
            excludes.unhide(repository, Path(os.path.realpath(path)))
        _unhide_skills(repository, drafts, hosts)
        roots = [drafts.root, *excludes.other_worktrees(repository)]
        unused = not any(host.is_hooked(root) for host in HOSTS.values() for root in roots)
        if unused and config.local_value(repository, hook_config.ALIAS):
            config.unset(repository, hook_config.ALIAS)
    return AgentSetup([change for change in changes if change.changed], list(dict.fromkeys(notes)))
