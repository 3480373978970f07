"""Keeping the files that we add to a worktree out of `git status`, through info/exclude."""

import contextlib
import os
import re
from pathlib import Path

from neuro_decisions.errors import NotWritten
from neuro_decisions.git.worktree import Worktree

_NOTE = b"# neuro-decisions\n"


def name_in_worktree(repository: Worktree, path: Path) -> str | None:
    """The name that git would track `path` under, if it could."""
    real = Path(os.path.realpath(path.parent), path.name)
    if repository.root is None or real.is_relative_to(os.path.realpath(repository.common_dir)):
        return None
    if not real.is_relative_to(repository.root):
        return None
    return real.relative_to(repository.root).as_posix()


def is_tracked(repository: Worktree, path: Path) -> bool:
    name = name_in_worktree(repository, path)
    return bool(name and repository.read("ls-files", "-z", "--", name))


def is_committable(repository: Worktree, path: Path) -> bool:
    """Whether it is tracked, or `git add --all` would make it so."""
    name = name_in_worktree(repository, path)
    options = ("-z", "--cached", "--others", "--exclude-standard")
    return bool(name and repository.read("ls-files", *options, "--", name))


def other_worktrees(repository: Worktree) -> list[str]:
    """The roots that share this clone's config and info/exclude."""
    listed = os.fsdecode(repository.read("worktree", "list", "--porcelain"))
    roots = map(os.path.realpath, re.findall(r"(?m)^worktree (.*)", listed))
    return [root for root in roots if root != repository.root]


def _entry(name: str) -> bytes:
    return _NOTE + re.sub(rb"([*?\[\\])", rb"\\\1", os.fsencode(f"/{name}\n"))


def _exclude_file(repository: Worktree) -> tuple[Path, bytes]:
    path = Path(repository.common_dir, "info", "exclude")
    return path, path.read_bytes() if path.exists() else b""


def hide(repository: Worktree, path: Path) -> None:
    name = name_in_worktree(repository, path)
    file, content = _exclude_file(repository)
    if name and _entry(name) not in content:
        file.parent.mkdir(exist_ok=True)
        try:
            with file.open("ab") as lines:
                lines.write((b"\n" if content[-1:] not in b"\n" else b"") + _entry(name))
        except OSError as error:
            with contextlib.suppress(OSError):
                os.truncate(file, len(content))  # half a pattern would hide other files
            raise NotWritten(file, error) from None


def unhide(repository: Worktree, path: Path) -> None:
    """Takes back what `hide` wrote, unless another worktree has such a file to hide."""
    name = name_in_worktree(repository, path)
    file, content = _exclude_file(repository)
    if not name or _entry(name) not in content:
        return
    if not any(os.path.lexists(Path(root, name)) for root in other_worktrees(repository)):
        with file.open("r+b") as lines:  # in place, which a full disk allows
            lines.write(content.replace(_entry(name), b""))
            lines.truncate()
