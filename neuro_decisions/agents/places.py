"""Which repositories an event is about. A file may be in a submodule, or in another worktree."""

from __future__ import annotations

import os
from functools import cache

from neuro_decisions.errors import NotARepository
from neuro_decisions.git.worktree import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from neuro_decisions.agents.protocol import HookEvent
    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.recall.signals.focus import FileAccess

_MOST_REPOSITORIES = 4


def _load_recall() -> None:
    """While git answers, on another core."""
    import neuro_decisions.agents.briefing  # noqa: F401


@cache
def _located(folder: str) -> Worktree | None:
    try:
        return locate(folder, offline=True, meanwhile=_load_recall)
    except NotARepository:
        return None


def _top(path: str) -> str | None:
    """The nearest folder with a `.git` in it. The path itself need not exist yet."""
    while not os.path.lexists(os.path.join(path, ".git")):
        path, name = os.path.split(path)
        if not name:
            return None
    return path


def _is_at_work_in(repository: Worktree, folders: Sequence[str]) -> bool:
    """A stranger's repository that the agent only glances at gets no index, and no say."""
    tops = (_top(folder) or folder for folder in folders)
    if any(repository.below(top, repository.root or "") is not None for top in tops):
        return True
    own = _located(folders[0])
    return own is not None and own.common_dir == repository.common_dir


def _by_top(touches: Sequence[FileAccess], folder: str) -> dict[str, list[FileAccess]]:
    grouped: dict[str, list[FileAccess]] = {}
    for touch in touches:
        if "\0" not in touch.path:
            path = os.path.join(folder, os.path.expanduser(touch.path))
            # A decision is about the file that is changed, not about a link to it.
            path = os.path.realpath(path)
            if top := _top(os.path.dirname(path)):
                grouped.setdefault(top, []).append(touch._replace(path=path))
    return grouped


def places(event: HookEvent) -> Iterator[tuple[Worktree, HookEvent]]:
    """Each repository, with the event as it concerns that one: its paths are from the root."""
    given = [folder for folder in event.folders if os.path.isdir(folder)]
    folders = list(dict.fromkeys(map(os.path.realpath, given or [os.curdir])))
    if not event.touches:
        tops = dict.fromkeys(_top(folder) or folder for folder in folders)
        found = filter(None, map(_located, list(tops)[:_MOST_REPOSITORIES]))
        yield from ((repository, event) for repository in found)
        return
    for top, touches in list(_by_top(event.touches, folders[0]).items())[:_MOST_REPOSITORIES]:
        repository = _located(top)
        if repository and _is_at_work_in(repository, folders):
            named = ((touch, repository.relative(touch.path)) for touch in touches)
            if inside := tuple(touch._replace(path=path) for touch, path in named if path):
                yield repository, event._replace(touches=inside)
