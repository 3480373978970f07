"""The new content of agents' files, held back until all of them are known to be good."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from neuro_decisions.agents.hosts import Host
from neuro_decisions.agents.setup import own_files, settings_file
from neuro_decisions.errors import DecisionsError, NotARepository
from neuro_decisions.git import excludes
from neuro_decisions.git.worktree import Worktree, locate
from neuro_decisions.model.deeds import did
from neuro_decisions.userfiles import display, refuse_committed_escape, replace_content

_SAYING_NOTHING: tuple[object, ...] = ({}, {"version": 1, "hooks": {}}, {"mcpServers": {}})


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


class Drafts:
    def __init__(self, repository: Worktree | None) -> None:
        self.repository = repository
        self.root = repository.root if repository else None
        if repository and not self.root:
            raise DecisionsError("a bare repository has no agents; run this in a clone of it")
        self.contents: dict[Path, bytes] = {}  # a file that is to go is empty

    def __getitem__(self, path: Path) -> bytes:
        return self.contents[path] if path in self.contents else read(self.repository, path)

    def put(self, path: Path, content: bytes) -> None:
        self.contents.pop(path, None)
        if content != self[path]:
            _refuse_unwritable(path)
            self.contents[path] = content

    def is_the_users(self, path: Path) -> bool:
        """Whether a file of theirs, or one of ours that they changed, is where ours belongs."""
        content = self[path]
        return path.is_symlink() or (bool(content) and not own_files.is_untouched(content))

    def put_own(self, path: Path, content: bytes) -> None:
        if own_files.plain(self[path]) != own_files.plain(content):
            self.put(path, content)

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
        path = Path(host.hooks_file(self.root))
        return (self.root is None or host.name == "claude") and not self.tracked(path)

    def _remove(self, path: Path) -> None:
        path.unlink()
        did(f"removed {display(path, self.root)}")
        if self.root and path.is_relative_to(self.root):
            folders = [Path(self.root, name) for name in path.relative_to(self.root).parents[:-1]]
        else:
            folders = [path.parent] if path.parent.name == own_files.SKILL else []
        with contextlib.suppress(OSError):
            for folder in folders:
                folder.rmdir()

    def save(self) -> None:
        for path, content in self.contents.items():
            is_ours = not content and own_files.is_untouched(path.read_bytes())
            if content.strip() or path.is_symlink() or (self.tracked(path) and not is_ours):
                replace_content(path, content)
                did(f"changed {display(path, self.root)}")
            else:
                self._remove(path)
