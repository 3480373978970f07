"""Installing and removing agents' hooks and our MCP server. One refusal changes no file."""

import contextlib
import importlib.util
import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.agents import hook_config, registration, settings_file
from neuro_decisions.agents.hosts import HOSTS, PROGRAM, Host
from neuro_decisions.core.programs import program_path
from neuro_decisions.core.userfiles import display, refuse_committed_escape, replace_content
from neuro_decisions.errors import DecisionsError, MissingExtra, NotARepository
from neuro_decisions.git import excludes
from neuro_decisions.git.repository import Repository, locate

_EXECUTABLES = {"cursor": ("cursor", "cursor-agent")}


class Change(NamedTuple):
    agent: str
    part: str  # "hooks" or "mcp"
    file: str
    changed: bool


class Outcome(NamedTuple):
    changes: list[Change]
    notes: list[str]


def found_hosts(root: str | None) -> list[Host]:
    """The agents that are on PATH, or have settings for this user or this repository."""

    def found(host: Host) -> bool:
        in_project = [f".{host.name}", f"{host.name}.json", f"{host.name}.jsonc"] if root else []
        return (
            os.path.isdir(host.user_folder)
            or any(Path(root or "", name).exists() for name in in_project)
            or any(map(shutil.which, _EXECUTABLES.get(host.name, (host.name,))))
        )

    return list(filter(found, HOSTS.values()))


def read(repository: Repository | None, path: Path) -> bytes:
    if repository:
        refuse_committed_escape(repository, path)
    return path.read_bytes() if path.exists() else b""


class _Drafts:
    """The new content of each file, held back until all of them are known to be good."""

    def __init__(self, repository: Repository | None) -> None:
        self.repository = repository
        self.root = repository.root if repository else None
        if repository and not self.root:
            raise DecisionsError("a bare repository has no agents; run this in a clone of it")
        self.contents: dict[Path, bytes] = {}

    def __getitem__(self, path: Path) -> bytes:
        return self.contents[path] if path in self.contents else read(self.repository, path)

    def put(self, path: Path, content: bytes) -> None:
        if content != self[path]:
            self.contents[path] = content

    @contextlib.contextmanager
    def settings(self, path: Path) -> Iterator[settings_file.Settings]:
        before = self[path]
        settings = settings_file.parse(path, before)
        yield settings
        if settings != settings_file.parse(path, before):
            keep = settings or self.tracked(path)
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

    def change(self, host: Host, part: str, path: Path) -> Change:
        return Change(host.name, part, display(path, self.root), path in self.contents)

    def save(self) -> None:
        for path, content in self.contents.items():
            if content.strip() or path.is_symlink() or self.tracked(path):
                replace_content(path, content or b"{}\n" * (path.suffix == ".json"))
                continue
            path.unlink()
            if self.repository:
                excludes.unhide(self.repository, path)
                with contextlib.suppress(OSError):
                    for folder in path.relative_to(self.root or "").parents[:-1]:
                        Path(self.root or "", folder).rmdir()


def install(repository: Repository | None, hosts: Sequence[Host], *, mcp: bool) -> Outcome:
    """Installs for one repository or, given none, for the user."""
    drafts = _Drafts(repository)
    root, program = drafts.root, program_path(PROGRAM)
    changes, notes, personal = [], [], []
    for host in hosts:
        if file := host.hooks_file(root):
            path = Path(file)
            private = (root is None or host.name == "claude") and not drafts.tracked(path)
            with drafts.settings(path) as settings:
                hook_config.add(path, settings, host, program if private else None, root is None)
            changes.append(drafts.change(host, "hooks", path))
            personal += [path] * private
            if host.next_step and changes[-1].changed and (root or host.name == "codex"):
                notes.append(host.next_step)
        if mcp:
            changes.append(_register(drafts, host))
    drafts.save()
    if repository:
        for path in personal:
            excludes.hide(repository, Path(os.path.realpath(path)))
        if len(personal) < sum(change.part == "hooks" for change in changes):
            repository.write("config", hook_config.ALIAS, f"!{shlex.quote(program)}")
        if shared := [display(path, root) for path in drafts.contents if path not in personal]:
            notes.append(f"Safe to commit, with no path of yours: {', '.join(shared)}.")
    return Outcome(changes, notes + (_server_notes(root) if mcp else []))


def _register(drafts: _Drafts, host: Host) -> Change:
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


def uninstall(repository: Repository | None, hosts: Sequence[Host]) -> Outcome:
    """Removes our hooks and our server. The outcome lists what was there."""
    drafts = _Drafts(repository)
    changes = []
    for host in hosts:
        file = host.hooks_file(drafts.root)
        if file and PROGRAM.encode() in drafts[Path(file)]:
            with drafts.settings(Path(file)) as settings:
                hook_config.remove(settings)
            changes.append(drafts.change(host, "hooks", Path(file)))
        path = registration.servers_file(host, drafts.root)
        before = drafts[path]
        if registration.SERVER.encode() not in before:
            continue
        if host.name == "codex":
            drafts.put(path, registration.codex_config(path, before, None))
        else:
            with drafts.settings(path) as settings:
                registration.remove(settings, host)
        if drafts[path] != before:
            changes.append(drafts.change(host, "mcp", path))
    drafts.save()
    unused = not any(host.is_hooked(drafts.root) for host in HOSTS.values())
    if repository and unused and repository.ask("config", "--local", hook_config.ALIAS):
        repository.write("config", "--unset-all", hook_config.ALIAS)
    return Outcome([change for change in changes if change.changed], [])
