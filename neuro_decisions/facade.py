"""One request of a program that lives long: a server, or a caller of the Python API."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from neuro_decisions.errors import DecisionsError, IndexDiscarded
from neuro_decisions.index.workspace import Workspace, open_workspace
from neuro_decisions.model.progress import silent

if TYPE_CHECKING:
    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.model.progress import Progress

Answer = TypeVar("Answer")


def answer(
    path: str | Worktree | None,
    work: Callable[[Workspace], Answer],
    *,
    progress: Progress = silent,
    deadline: float | None = None,
) -> Answer:
    """Does `work` in a workspace of its own, and again if that found the index damaged."""

    def attempt() -> Answer:
        with open_workspace(path, progress=progress, deadline=deadline) as ws:
            return work(ws)

    try:
        return attempt()
    except IndexDiscarded:
        return attempt()


def from_root(ws: Workspace, path: str) -> str:
    """A path as git names it. A caller's current folder says nothing about what it means."""
    inside = None if "\0" in path else ws.repo.relative(path, ws.repo.root)
    if inside is None:
        raise DecisionsError(
            f"{path} is outside the repository at {ws.repo.root}; give a path inside it"
        )
    return inside
