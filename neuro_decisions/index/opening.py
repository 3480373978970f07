"""Opening a workspace: finding a place for the index, catching it up, and replacing a bad one."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterator

from neuro_decisions.errors import Busy, IndexDiscarded, StoreError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files import freshness
from neuro_decisions.index.team_settings import load_settings
from neuro_decisions.index.workspace import Moved, Workspace, seconds_left
from neuro_decisions.model.progress import Progress, silent
from neuro_decisions.store.backlog import note_of
from neuro_decisions.store.index import database
from neuro_decisions.store.index.cache import Cache
from neuro_decisions.store.index.changes import unsettled_origins
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.records import file_decisions
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.local.status_db import Verdicts
from neuro_decisions.store.sql import Connection, SqliteError, is_busy, is_damage, is_unwritable

_MOST_ROUNDS = 20


def _settle_origins(repo: Worktree, db: Connection, progress: Progress) -> None:
    if unsettled := unsettled_origins(db):
        from neuro_decisions.index.backfilled import settle_origins

        settle_origins(repo, db, unsettled, progress)


class _CatchUp:
    """Moves the index in one folder, or in memory, to HEAD and the decision files as they are."""

    def __init__(
        self,
        repo: Worktree,
        folder: str | None,
        progress: Progress,
        deadline: float | None,
        judged: Collection[str],
        cache: Cache,
    ) -> None:
        self.repo, self.folder, self._progress, self._deadline = repo, folder, progress, deadline
        self._judged = judged  # the ids that have local verdicts
        self._cache = cache
        wait = seconds_left(deadline)
        self.db = database.open_index(folder, self._seed, wait) if folder else database.in_memory()
        self.meta: dict[str, str] = {}
        self.moved: Moved | None = None

    def _in_time(self, label: str, done: int, total: int | None) -> None:
        if not seconds_left(self._deadline):
            raise Busy("the index could not be caught up in the time allowed")
        self._progress(label, done, total)

    def _seed(self, db: Connection) -> None:
        from neuro_decisions.store.index.seeding import seed

        seed(db, self.repo, lambda done, total: self._in_time("Copying an index", done, total))

    def _has_history(self) -> bool:
        return (
            self.meta.get("head") == (self.repo.head or "")
            and not self.meta.get("copied")
            and self.meta.get("shallow") == " ".join(self.repo.shallow_boundary())
            and (self.repo.offline or not self.meta.get("provisional"))
        )

    def _has_files(self) -> bool:
        return freshness.is_current(self.repo, self.db, self.settings, self.meta)

    def _has_renames(self) -> bool:
        return freshness.knows_renames(self.repo, self.db, self.meta, self._judged)

    def _read_settings(self) -> None:
        self.settings, self.complaints = load_settings(self.repo, self.db, self._cache)

    def _write(self, rebuild: bool) -> None:
        from neuro_decisions.index.sync import sync

        before = self.meta.get("head")
        self.meta = database.read_meta(self.db)
        is_copy = bool(self.meta.get("copied"))
        if self.meta.get("head") not in (before, self.repo.head or ""):
            self.repo = self.repo.located_again()  # HEAD moved on while we waited for the lock
        if rebuild or not self._has_history():
            self.moved = sync(self.repo, self.db, self._in_time, rebuild=rebuild)
            self.meta = database.read_meta(self.db)
        self._read_settings()
        if not self._has_files():
            known = set() if is_copy else file_decisions(self.db)
            freshness.refresh(self.repo, self.db, self.settings, self._in_time)
            self.moved = self.moved or Moved(self.repo.head, [], set())
            self.moved.new_decisions.update(file_decisions(self.db) - known)
            self.meta = database.read_meta(self.db)
        _settle_origins(self.repo, self.db, self._in_time)
        if not self._has_renames():
            freshness.refresh_renames(self.repo, self.db, self._judged)

    def run(self, rebuild: bool) -> None:
        """Ends holding a snapshot, so that no other process can move what we see."""
        for round_ in range(_MOST_ROUNDS):
            database.hold_snapshot(self.db)
            self.meta = database.read_meta(self.db)
            if self._has_history() and not rebuild:
                self._read_settings()
                if round_ or (self._has_files() and self._has_renames()):
                    return
            database.release_snapshot(self.db)
            if round_:
                self.repo = self.repo.located_again()
            with database.transaction(self.db):
                self._write(rebuild)
            rebuild = False
        raise Busy("HEAD keeps moving; try again")


def _places(repo: Worktree) -> Iterator[str | None]:
    yield repo.index_folder
    from neuro_decisions.store.index.spare import spare_folders

    yield from spare_folders(repo.index_folder)
    yield None


def _caught_up(
    repo: Worktree,
    progress: Progress,
    deadline: float | None,
    rebuild: bool,
    judged: Collection[str],
    cache: Cache,
) -> _CatchUp:
    """In the first place that can be written."""

    def attempt(folder: str | None) -> _CatchUp:
        state = _CatchUp(repo, folder, progress, deadline, judged, cache)
        try:
            state.run(rebuild)
        except BaseException:
            state.db.close()
            raise
        return state

    for folder in _places(repo):
        try:
            try:
                return attempt(folder)
            except SqliteError as error:
                if not (folder and is_damage(error)):
                    raise
                database.discard_index(folder, seconds_left(deadline))
                return attempt(folder)
        except SqliteError as error:
            if is_busy(error):
                raise Busy("another process is still writing the index; try again") from None
            if not is_unwritable(error):
                raise
            cause: Exception = error
        except OSError as error:
            cause = error
    raise StoreError(f"cannot build the index: {cause}")


def _resume(state: _CatchUp) -> None:
    """Whatever became of the last background process, work that is left gets one."""
    if database.has_work_left(state.db) or note_of(state.repo).exists():
        from neuro_decisions.index.later import start_worker

        start_worker(state.repo)


@contextlib.contextmanager
def open_workspace(
    repo: Worktree,
    progress: Progress = silent,
    warn: Callable[[str], object] = silent,
    deadline: float | None = None,
    rebuild: bool = False,
    background: bool = True,
) -> Iterator[Workspace]:
    """Keep the block short. Raises Busy past `deadline`, and IndexDiscarded if it meets damage."""
    verdicts = Verdicts(repo.status_folder, seconds_left(deadline))
    with contextlib.closing(Cache(repo.status_folder, repo.shallow_boundary())) as cache:
        if rebuild:
            cache.clear(seconds_left(deadline))
        state = _caught_up(repo, progress, deadline, rebuild, verdicts.decisions, cache)

        def snapshot() -> Workspace:
            db, complaints = state.db, tuple(state.complaints)
            return Workspace(
                *(state.repo, db, state.folder, state.meta, state.settings, complaints),
                *(CommitGraph(db), Tree(db), verdicts, cache, state.moved),
                *(progress, warn, deadline),
            )

        try:
            if state.folder and state.moved and database.has_work_left(state.db):
                from neuro_decisions.index.unread_definitions import keep_up

                if keep_up(snapshot()):
                    database.release_snapshot(state.db)
                    state.run(rebuild=False)
            if state.folder and background:
                _resume(state)
            yield snapshot()
        except SqliteError as error:
            if not (state.folder and is_damage(error)):
                raise
            state.db.close()
            database.discard_index(state.folder, seconds_left(deadline))
            raise IndexDiscarded("the index was damaged and will be rebuilt; try again") from None
        finally:
            state.db.close()


@contextlib.contextmanager
def as_cloned(ws: Workspace) -> Iterator[Workspace]:
    """As in a fresh, bare clone of HEAD: no local verdict, uncommitted file or git config."""
    config = tuple(pair for pair in ws.repo.config if not pair[0].startswith("decisions."))
    repo = ws.repo._replace(root=None, config=config)
    with contextlib.closing(database.copy_in_memory(ws.index)) as db:
        database.hold_snapshot(db)
        settings, _ = load_settings(repo, db, ws.cache)
        freshness.refresh(repo, db, settings, ws.progress)
        _settle_origins(repo, db, ws.progress)
        if not freshness.knows_renames(repo, db, database.read_meta(db), ()):
            freshness.refresh_renames(repo, db, ())
        yield ws._replace(
            repo=repo,
            index=db,
            meta=database.read_meta(db),
            settings=settings._replace(follow=()),
            graph=CommitGraph(db),
            tree=Tree(db),
            verdicts=Verdicts(os.devnull, 0),
        )


@contextlib.contextmanager
def as_of(ws: Workspace, commit: str) -> Iterator[Workspace]:
    """The workspace with `commit` for its HEAD. The index on disk stays where it is."""
    if commit == ws.repo.head:
        yield ws
        return
    from neuro_decisions.index.sync import sync

    repo = ws.repo._replace(head=commit)
    with contextlib.closing(database.copy_in_memory(ws.index)) as db:
        database.hold_snapshot(db)
        sync(repo, db, ws.progress)
        _settle_origins(repo, db, ws.progress)
        meta = database.read_meta(db)
        graph, tree = CommitGraph(db), Tree(db)
        yield ws._replace(repo=repo, index=db, meta=meta, graph=graph, tree=tree, moved=None)
