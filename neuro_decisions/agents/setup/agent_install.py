"""Installing and removing agents' hooks and our MCP server. A refusal comes before any write."""

import contextlib
import importlib.util
import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.agents.hosts import HOSTS, PROGRAM, Host
from neuro_decisions.agents.setup import hook_config, registration, settings_file
from neuro_decisions.errors import DecisionsError, MissingExtra, NotARepository
from neuro_decisions.git import config, excludes
from neuro_decisions.git.worktree import Worktree, locate
from neuro_decisions.model.deeds import did
from neuro_decisions.programs import program_path
from neuro_decisions.userfiles import display, refuse_committed_escape, replace_content

_EXECUTABLES = {"cursor": ("cursor", "cursor-agent")}
_SAYING_NOTHING: tuple[object, ...] = ({}, {"version": 1, "hooks": {}}, {"mcpServers": {}})


class FileWrite(NamedTuple):
    agent: str
    part: str  # "hooks" or "mcp"
    file: str
    changed: bool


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


def read(repository: Worktree | None, path: Path) -> bytes:
    if repository:
        refuse_committed_escape(repository, path)
    return path.read_bytes() if path.is_file() else b""


def _refuse_unwritable(path: Path) -> None:
    """Known beforehand, it cannot leave some files changed and others not."""
    real = Path(os.path.realpath(path))
    folder = next(parent for parent in real.parents if parent.exists())
    if not folder.is_dir():
        raise settings_file.refusal(folder, "is a file where a folder of settings belongs")
    if real.exists() and not real.is_file():
        raise settings_file.refusal(path, "is not a file")
    for place in (folder, real):
        if place.exists() and not os.access(place, os.W_OK):
            raise settings_file.refusal(place, "is read-only")


class _Drafts:
    """The new content of each file, held back until all of them are known to be good."""

    def __init__(self, repository: Worktree | None) -> None:
        self.repository = repository
        self.root = repository.root if repository else None
        if repository and not self.root:
            raise DecisionsError("a bare repository has no agents; run this in a clone of it")
        self.contents: dict[Path, bytes] = {}

    def __getitem__(self, path: Path) -> bytes:
        return self.contents[path] if path in self.contents else read(self.repository, path)

    def put(self, path: Path, content: bytes) -> None:
        if content != self[path]:
            _refuse_unwritable(path)
            self.contents[path] = content

    @contextlib.contextmanager
    def settings(self, path: Path) -> Iterator[settings_file.Settings]:
        before = self[path]
        settings = settings_file.parse(path, before)
        yield settings
        if settings != settings_file.parse(path, before):
            keep = settings not in _SAYING_NOTHING or self.tracked(path) or path.is_symlink()
            self.put(path, settings_file.dump(settings, before) if keep else b"")

    def tracked(self, path: Path) -> bool:
        """Also true of a user's settings that live in a repository of dotfiles."""
        real = Path(os.path.realpath(path))
        if not real.exists():
            return bool(self.repository and excludes.is_tracked(self.repository, real))
        try:
            return excludes.is_tracked(locate(str(real.parent)), real)
        except NotARepository:
            return False

    def private(self, host: Host) -> bool:
        """Whether its hooks file is this user's alone, and so may hold a path of theirs."""
        path = Path(host.hooks_file(self.root) or "")
        return (self.root is None or host.name == "claude") and not self.tracked(path)

    def change(self, host: Host, part: str, path: Path) -> FileWrite:
        return FileWrite(host.name, part, display(path, self.root), path in self.contents)

    def save(self) -> None:
        for path, content in self.contents.items():
            if content.strip() or path.is_symlink() or self.tracked(path):
                replace_content(path, content)
                did(f"changed {display(path, self.root)}")
                continue
            path.unlink()
            did(f"removed {display(path, self.root)}")
            if self.repository:
                with contextlib.suppress(OSError):
                    for folder in path.relative_to(self.root or "").parents[:-1]:
                        Path(self.root or "", folder).rmdir()


def install(
    repository: Worktree | None, named: Sequence[Host], found: Sequence[Host], *, mcp: bool
) -> AgentSetup:
    """Installs for one repository or, given none, for the user.

    Nobody asked for a host that was only found, so its refusal does not stop the others.
    """
    drafts = _Drafts(repository)
    root, program = drafts.root, program_path(PROGRAM)
    changes, notes, refusals = [], [], []
    for host in dict.fromkeys([*named, *found]):
        before = dict(drafts.contents)
        try:
            hooks = _hook(drafts, host, program)
            server = _register(drafts, host) if mcp else None
        except DecisionsError as error:
            if host in named:
                raise
            drafts.contents = before
            refusals.append(f"{host.title} was not set up: {error}")
            continue
        changes += [change for change in (hooks, server) if change]
        if host.next_step and hooks and hooks.changed and (root or host.name == "codex"):
            notes.append(host.next_step)
    hooked = [HOSTS[change.agent] for change in changes if change.part == "hooks"]
    personal = [Path(host.hooks_file(root) or "") for host in hooked if drafts.private(host)]
    drafts.save()
    if repository:
        for path in personal:
            excludes.hide(repository, Path(os.path.realpath(path)))
        if len(personal) < len(hooked):
            config.put(repository, hook_config.ALIAS, f"!{shlex.quote(program)}")
        if shared := [display(path, root) for path in drafts.contents if path not in personal]:
            notes.append(f"Safe to commit, with no path of yours: {', '.join(shared)}.")
    return AgentSetup(changes, notes + (_server_notes(root) if mcp else []), tuple(refusals))


def _hook(drafts: _Drafts, host: Host, program: str) -> FileWrite | None:
    if not (file := host.hooks_file(drafts.root)):
        return None
    path, user = Path(file), drafts.root is None
    with drafts.settings(path) as settings:
        hook_config.add(path, settings, host, program if drafts.private(host) else None, user)
    return drafts.change(host, "hooks", path)


def _register(drafts: _Drafts, host: Host) -> FileWrite:
    path = registration.servers_file(host, drafts.root)
    shared = drafts.root is not None or drafts.tracked(path)
    program = registration.SERVER if shared else program_path(registration.SERVER)
    if host.name == "codex":
        drafts.put(path, registration.codex_config(path, drafts[path], program))
    else:
        with drafts.settings(path) as settings:
            registration.add(path, settings, host, program)
    return drafts.change(host, "mcp", path)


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


def uninstall(repository: Worktree | None, hosts: Sequence[Host]) -> AgentSetup:
    """Removes our hooks and our server. The outcome lists what was there."""
    drafts = _Drafts(repository)
    staying = [host for host in HOSTS.values() if host not in hosts and host.is_hooked(drafts.root)]
    changes = []
    for host in dict.fromkeys(hosts):
        file = host.hooks_file(drafts.root)
        if file and PROGRAM.encode() in drafts[Path(file)]:
            with drafts.settings(Path(file)) as settings:
                hook_config.remove(settings)
            changes.append(drafts.change(host, "hooks", Path(file)))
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
            changes.append(drafts.change(host, "mcp", path))
    drafts.save()
    if repository:
        for path in drafts.contents:
            excludes.unhide(repository, Path(os.path.realpath(path)))
        roots = [drafts.root, *excludes.other_worktrees(repository)]
        unused = not any(host.is_hooked(root) for host in HOSTS.values() for root in roots)
        if unused and config.local_value(repository, hook_config.ALIAS):
            config.unset(repository, hook_config.ALIAS)
    return AgentSetup([change for change in changes if change.changed], [])
