"""Changing a file that belongs to the user: whole or not at all, and only where it seems to be."""

import os
import shutil
from pathlib import Path

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.excludes import is_tracked, name_in_worktree
from neuro_decisions.git.worktree import Worktree


def replace_content(path: Path, content: bytes) -> None:
    """Writes atomically. A symbolic link stays one, and the file keeps its mode."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def refuse_committed_escape(repository: Worktree, path: Path) -> None:
    """A link that came with the repository may not lead our reads or writes out of it."""
    if name_in_worktree(repository, Path(os.path.realpath(path))):
        return
    for step in (path, *path.parents):
        if step.is_symlink() and is_tracked(repository, step):
            raise DecisionsError(
                f"{step} is a committed link that leads out of the working tree; "
                "replace it with a real file or folder"
            )


def display(path: Path, root: str | None) -> str:
    """A path as short as it can be said: from the repository's root, or from home."""
    if root and path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    if path.is_relative_to(Path.home()):
        return f"~/{path.relative_to(Path.home()).as_posix()}"
    return str(path)
