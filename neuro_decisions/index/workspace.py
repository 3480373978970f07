"""A repository with its index caught up: what every read and every verdict starts from."""

from __future__ import annotations

import sqlite3
import time

from neuro_decisions.errors import Busy, IndexDiscarded, StoreError
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.adr_files import freshness
from neuro_decisions.index.team_settings import load_settings
from neuro_decisions.model.progress import silent
from neuro_decisions.store.index import database
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.database import Cache
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.local.status_db import Verdicts
from neuro_decisions.store.sql import is_busy, is_damage, is_unwritable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.index.sync import Moved
    from neuro_decisions.model.progress import Progress
    from neuro_decisions.model.settings import Settings

_LONGEST_WAIT = 120.0
_MOST_ROUNDS = 20
_LEFT_FOR_LATER = "SELECT 1 FROM unparsed UNION ALL SELECT 1 FROM departures WHERE guessed"


class Workspace:
    """Use it in a `with` block, and keep that short: it reads one snapshot of the index."""

    index: sqlite3.Connection
    folder: str | None  # where the index is; None when it had to be built in memory
    cache: Cache
    meta: dict[str, str]
    settings: Settings
    graph: CommitGraph
    tree: Tree
    verdicts: Verdicts

    def __init__(self, repo: Worktree, progress: Progress, deadline: float | None) -> None:
        self.repo = repo
        self.progress = progress
        self.deadline = deadline
        self.warnings: list[str] = []
        self.moved: Moved | None = None  # what opening it did; None when it was current

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.cache.save()
        self.index.close()
        if self.folder and isinstance(error, sqlite3.Error) and is_damage(error):
            database.discard_index(self.folder, self.wait)
            raise IndexDiscarded("the index was damaged and will be rebuilt; try again") from None

    @property
    def wait(self) -> float:
        """How many seconds may be spent waiting for another process."""
        return _LONGEST_WAIT if self.deadline is None else max(self.deadline - time.monotonic(), 0)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def refresh(self) -> None:
        """Takes in the commits, decision files and verdicts that have come since it was opened."""
        self.repo = self.repo.located_again()
        self.verdicts = Verdicts(self.repo.status_folder, self.wait)
        self.renew_snapshot()

    def renew_snapshot(self) -> None:
        """Takes in what was written to the index through another connection."""
        self.index.rollback()
        self._catch_up(rebuild=False)

    def _in_time(self, label: str, done: int, total: int | None) -> None:
        if not self.wait:
            raise Busy("the index could not be caught up in the time allowed")
        self.progress(label, done, total)

    def _read_settings(self) -> None:
        self.settings, complaints = load_settings(self.repo, self.index, self.cache)
        for complaint in complaints:
            self.warn(complaint)

    def _has_history(self) -> bool:
        return (
            self.meta.get("head") == (self.repo.head or "")
            and self.meta.get("shallow") == " ".join(self.repo.shallow_boundary())
            and (self.repo.offline or not self.meta.get("provisional"))
        )

    def _has_files(self) -> bool:
        return freshness.is_current(self.repo, self.index, self.settings, self.meta)

    def _write(self, rebuild: bool) -> None:
        from neuro_decisions.index.sync import file_decisions, sync, unmoved

        self.index.execute("BEGIN IMMEDIATE")
        before = self.meta.get("head")
        self.meta = database.read_meta(self.index)
        if self.meta.get("head") not in (before, self.repo.head or ""):
            self.repo = self.repo.located_again()  # HEAD moved on while we waited for the lock
        if rebuild or not self._has_history():
            self.moved = sync(self.repo, self.index, self._in_time, rebuild=rebuild)
            self.meta = database.read_meta(self.index)
        self._read_settings()
        if not self._has_files():
            known = file_decisions(self.index)
            freshness.refresh(self.repo, self.index, self.settings, self._in_time)
            self.moved = self.moved or unmoved(self.repo)
            self.moved.new_decisions.update(file_decisions(self.index) - known)
        self.index.execute("COMMIT")

    def _catch_up(self, rebuild: bool) -> None:
        """Ends inside a read transaction, so that no other process can move what we see."""
        for round_ in range(_MOST_ROUNDS):
            self.index.execute("BEGIN")
            self.meta = database.read_meta(self.index)
            if self._has_history() and not (rebuild and not round_):
                self._read_settings()
                if round_ or self._has_files():
                    self.graph, self.tree = CommitGraph(self.index), Tree(self.index)
                    return
            self.index.rollback()
            if round_:
                self.repo = self.repo.located_again()
            self._write(rebuild and not round_)
        raise Busy("HEAD keeps moving; try again")

    def _open_in(self, folder: str | None, rebuild: bool) -> None:
        self.folder = folder
        self.index = database.open_index(folder, self.wait) if folder else database.in_memory()
        self.cache = Cache(self.index)
        try:
            if folder != self.repo.index_folder:
                from neuro_decisions.store.index.spare import seed

                seed(self.index, self.repo.index_folder)
            self._catch_up(rebuild)
        except BaseException:
            self.index.close()
            raise

    def _places(self) -> Iterator[str | None]:
        yield self.repo.index_folder
        from neuro_decisions.store.index.spare import spare_folders

        yield from spare_folders(self.repo.index_folder)
        yield None

    def _open(self, rebuild: bool) -> None:
        self.verdicts = Verdicts(self.repo.status_folder, self.wait)
        for folder in self._places():
            try:
                try:
                    return self._open_in(folder, rebuild)
                except sqlite3.DatabaseError as error:
                    if not (folder and is_damage(error)):
                        raise
                    database.discard_index(folder, self.wait)
                    return self._open_in(folder, rebuild)
            except sqlite3.DatabaseError as error:
                if is_busy(error):
                    raise Busy("another process is still writing the index; try again") from None
                if not is_unwritable(error):
                    raise
                cause: Exception = error
            except OSError as error:
                cause = error
        raise StoreError(f"cannot build the index: {cause}")


def open_workspace(
    path: str | Worktree | None = None,
    *,
    progress: Progress = silent,
    rebuild: bool = False,
    offline: bool = False,
    deadline: float | None = None,
) -> Workspace:
    """Opens the repository around `path`, and catches its index up with HEAD.

    `deadline` is a `time.monotonic()` past which Busy is raised. `offline` keeps a partial clone
    from fetching.
    """
    located = locate(path, offline=offline) if path is None or isinstance(path, str) else path
    workspace = Workspace(located, progress, deadline)
    workspace._open(rebuild)
    if workspace.moved and workspace.index.execute(_LEFT_FOR_LATER).fetchone():
        from neuro_decisions.index.defined_names import keep_up

        keep_up(workspace)
    return workspace
