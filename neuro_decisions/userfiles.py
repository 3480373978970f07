"""Changing a file that belongs to the user: whole or not at all, and only where it seems to be."""

import contextlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from neuro_decisions.errors import DecisionsError, NotWritten
from neuro_decisions.git.excludes import is_tracked, name_in_worktree
from neuro_decisions.git.worktree import Worktree


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def replace_contents(contents: Mapping[Path, bytes]) -> None:
    """All are written aside before any takes its place, so a full disk changes none.

    A symbolic link stays one, and a file keeps its mode.
    """
    drafts = {}
    with contextlib.ExitStack() as tidy:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            try:
                for folder in reversed([f for f in target.parents if not f.exists()]):
                    folder.mkdir(exist_ok=True)
                    tidy.callback(_remove_if_empty, folder)
                with draft.open("xb") as file:
                    tidy.callback(draft.unlink, missing_ok=True)
                    if target.exists():
                        shutil.copymode(target, draft)
                    file.write(content)
            except OSError as error:
                raise NotWritten(path, error) from None
            drafts[draft] = target
        for draft, target in drafts.items():
            draft.replace(target)


def replace_content(path: Path, content: bytes) -> None:
    replace_contents({path: content})


def put_back(path: Path, content: bytes) -> None:
    """Takes a change back, even where what failed has used up the last of the room."""
    try:
        replace_content(path, content)
    except NotWritten:
        if len(content) > path.stat().st_size:
            raise
        with path.open("r+b") as file:
            file.write(content)
            file.truncate()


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
