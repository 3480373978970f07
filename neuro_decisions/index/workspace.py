"""A repository with its index caught up: what every read and every verdict starts from."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.progress import Progress
from neuro_decisions.model.settings import Settings
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index.cache import Cache
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.records import unread
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.local.status_db import Verdicts
from neuro_decisions.store.sql import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.git.diffs import FileChange

_LONGEST_WAIT = 120.0


def seconds_left(deadline: float | None) -> float:
    """How long another process may be waited for."""
    return _LONGEST_WAIT if deadline is None else max(deadline - time.monotonic(), 0)


class Moved(NamedTuple):
    """What one sync did."""

    old_head: str | None  # None when the index was built afresh
    changes: list[FileChange] | None  # from the old HEAD's tree; None when it was read afresh
    new_decisions: set[str]


class Workspace(NamedTuple):
    """One snapshot. It does not see what is written after it was taken: open another for that."""

    repo: Worktree
    index: Connection  # type: ignore[assignment]
    folder: str | None  # where the index is; None when it had to be built in memory
    meta: Mapping[str, str]
    settings: Settings
    complaints: tuple[str, ...]  # about the settings that were ignored
    graph: CommitGraph
    tree: Tree
    verdicts: Verdicts
    cache: Cache
    moved: Moved | None  # what opening it did; None when it was current
    progress: Progress
    warn: Callable[[str], object]
    deadline: float | None  # a `time.monotonic()`
    affords: Callable[[str, int], bool] | None = None  # so many more bytes of a file, in a git hook

    @property
    def wait(self) -> float:
        return seconds_left(self.deadline)

    @property
    def shallow(self) -> bool:
        return bool(self.meta.get("shallow"))

    def unread_files(self) -> list[str]:
        """What could not be read of the decision files."""
        return unread(self.index, files_only=True)

    def within(self, seconds: float) -> Workspace:
        """The same snapshot, for work that may take this long from now."""
        return self._replace(deadline=time.monotonic() + seconds)

    def from_root(self, path: str) -> str:
        """A path as git names it, given by a caller to whom no folder is the current one."""
        inside = None if "\0" in path else self.repo.relative(path, self.repo.root)
        if inside is None:
            raise DecisionsError(
                f"{path} is outside the repository at {self.repo.root}; give a path inside it"
            )
        return inside
