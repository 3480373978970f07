"""Moving the index from the HEAD it last saw to HEAD now, at a cost that follows the difference."""

from __future__ import annotations

from neuro_decisions.errors import GitError
from neuro_decisions.git import diffs, trees
from neuro_decisions.index import moves
from neuro_decisions.index.harvest import read_history, store_messages, store_requests
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index import database, schema
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.records import remove_owners, resolve_references
from neuro_decisions.store.index.tree import write_tree
from neuro_decisions.store.sql import loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.index.harvest import Harvest
    from neuro_decisions.model.progress import Progress

_CACHE_KIB = 40_000
_OTHER_TABLES = ("meta", "commits", "tree", "keys", "reverted", "departures", "cache", "search")


class Moved(NamedTuple):
    """What one sync did."""

    old_head: str | None  # None when the index was built afresh
    changes: list[diffs.FileChange] | None  # from the old HEAD's tree; None when it was read afresh
    new_decisions: set[str]


def unmoved(repository: Worktree) -> Moved:
    return Moved(repository.head, [], set())


def file_decisions(db: sqlite3.Connection) -> set[str]:
    sql = "SELECT decision FROM records WHERE owner BETWEEN ?1 AND ?1 || 'z'"
    return {decision for (decision,) in db.execute(sql, (schema.FILE_OWNER,))}


def _move_tree(
    repository: Worktree, db: sqlite3.Connection, old: str | None
) -> list[diffs.FileChange]:
    if old and repository.head:
        try:
            return diffs.tree_changes(repository, old, repository.head)
        except GitError:
            pass  # the old HEAD has been pruned
    before = {loaded(path): blob for path, blob in db.execute("SELECT path, blob FROM tree")}
    now = trees.tree_files(repository, repository.head) if repository.head else {}
    return [
        diffs.FileChange(path, before.get(path), now.get(path))
        for path in before | now
        if before.get(path) != now.get(path)
    ]


def _read_new(
    repository: Worktree, graph: CommitGraph, old: str | None, progress: Progress
) -> Harvest:
    if old:
        try:
            return read_history(repository, graph, old, False, progress)
        except GitError:
            pass  # the old HEAD has been pruned
    return read_history(repository, graph, None, old is None, progress)


def _retrace(repository: Worktree, db: sqlite3.Connection) -> set[str]:
    """The moves that a hook could not make out in a partial clone, now that git may fetch."""
    if repository.offline or not repository.partial:
        return set()
    paths = {
        loaded(path) for (path,) in db.execute("SELECT path FROM departures WHERE provisional")
    }
    moves.forget(db, paths)
    return paths


def sync(
    repository: Worktree, db: sqlite3.Connection, progress: Progress, *, rebuild: bool = False
) -> Moved:
    """Call this inside a write transaction."""
    meta = database.read_meta(db)
    head, old = repository.head, meta.get("head") or None
    shallow = " ".join(repository.shallow_boundary())
    if meta and (rebuild or meta.get("shallow") != shallow):
        for table in (*schema.OWNED, *_OTHER_TABLES):
            db.execute(f"DELETE FROM {table}")
        old = None

    if old is None:  # rows come in no order, and the default cache would keep spilling pages
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    graph = CommitGraph(db)
    harvest = _read_new(repository, graph, old, progress)
    levels = graph.add(harvest.commits)
    advanced = any(old in parents for parents, _, _ in harvest.commits.values())
    removed = [commit.hash for commit in graph.walk(old, hide=head)] if old and not advanced else []
    stated = {record.id for message in harvest.messages.values() for record in message.records}
    known = "SELECT 1 FROM records WHERE decision = ?"
    new_decisions = {d for d in stated if not (old and db.execute(known, (d,)).fetchone())}
    graph.remove(removed)
    forgot = remove_owners(db, removed)
    if harvest.messages:
        store_messages(repository, db, harvest, levels, progress)
    store_requests(db, harvest)
    reverts = [(c, revert) for c, message in harvest.messages.items() for revert in message.reverts]
    if reverts or forgot:
        from neuro_decisions.index.revert_targets import settle_reverts, store_reverts

        store_reverts(db, graph, reverts)
        settle_reverts(db)
    if harvest.messages or forgot:
        resolve_references(db)

    changes = _move_tree(repository, db, old)
    write_tree(db, {change.path: change.new for change in changes})
    gone = {change.path for change in changes if change.new is None}
    steps: list[tuple[str, str | None]] = [
        (commit, parents[0])
        for commit, (parents, _, _) in (harvest.commits.items() if old else ())
        if len(parents) == 1
    ]
    if steps == [(head, old)]:  # one ordinary commit, whose diff is at hand
        moves.forget(db, gone)
        outdated: set[str] = set()
    else:
        outdated = moves.forget_outdated(repository, db, steps, removed)
    if head:
        unsettled = gone | outdated | harvest.paths | _retrace(repository, db)
        moves.trace(repository, db, graph, unsettled, progress)

    database.write_meta(db, head=head or "", shallow=shallow)
    if repository.partial:
        waiting = db.execute("SELECT 1 FROM departures WHERE provisional").fetchone()
        database.write_meta(db, provisional="yes" if waiting and repository.offline else "")
    if any(change.old is None or change.new is None for change in changes):
        # Lets whatever is derived from the list of files notice that the list has changed.
        database.write_meta(db, listing=head or "")
    return Moved(old, changes if old else None, new_decisions)
