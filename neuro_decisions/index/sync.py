"""Moving the index from the HEAD it last saw to HEAD now, at a cost that follows the difference."""

import json

from neuro_decisions.errors import GitError
from neuro_decisions.git import diffs, trees
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index import moves
from neuro_decisions.index.harvest import Harvest, read_history, store_messages
from neuro_decisions.index.workspace import Moved
from neuro_decisions.model.progress import Progress
from neuro_decisions.model.statements import REQUEST
from neuro_decisions.store.index import database, departures
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.contributions import remove_owners, resolve_references
from neuro_decisions.store.index.records import all_ids, file_decisions, present
from neuro_decisions.store.index.revert_rows import add_titles
from neuro_decisions.store.index.tree import Tree, write_tree
from neuro_decisions.store.sql import Connection


def _move_tree(repository: Worktree, db: Connection, old: str | None) -> list[diffs.FileChange]:
    if old and repository.head:
        try:
            return diffs.tree_changes(repository, old, repository.head)
        except GitError:
            pass  # the old HEAD has been pruned
    before = Tree(db).everything()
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


def _retrace(repository: Worktree, db: Connection) -> set[str]:
    """The moves that a hook could not make out in a partial clone, now that git may fetch."""
    if repository.offline or not repository.partial:
        return set()
    paths = departures.provisional(db)
    departures.forget(db, paths)
    return paths


def sync(
    repository: Worktree, db: Connection, progress: Progress, *, rebuild: bool = False
) -> Moved:
    """Call this inside a write transaction."""
    meta = database.read_meta(db)
    head, old = repository.head, meta.get("head") or None
    shallow = " ".join(repository.shallow_boundary())
    if meta and (rebuild or meta.get("shallow") != shallow):
        database.clear(db)
        old = None

    if old is None:
        database.expect_bulk(db)
    graph = CommitGraph(db)
    harvest = _read_new(repository, graph, old, progress)
    levels = graph.add(harvest.commits)
    advanced = any(old in parents for parents, _, _ in harvest.commits.values())
    removed = [commit.hash for commit in graph.walk(old, hide=head)] if old and not advanced else []
    stated = {record.id for message in harvest.messages.values() for record in message.records}
    new_decisions = stated - present(db, stated) if old else stated
    graph.remove(removed)
    forgot = remove_owners(db, removed)
    if harvest.anchoring:
        from neuro_decisions.index.anchoring import anchor

        anchor(repository, db, graph, harvest, levels)
    if harvest.messages:
        store_messages(repository, db, harvest, levels, progress)
    add_titles(db, ((commit, REQUEST, title) for commit, title in harvest.requests.items()))
    reverts = [(c, revert) for c, message in harvest.messages.items() for revert in message.reverts]
    if reverts or forgot:
        from neuro_decisions.index.revert_targets import settle_reverts, store_reverts

        store_reverts(repository, db, graph, reverts)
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
    listed = (change.path for change in changes if not (change.old and change.new))
    refers = any(message.references for message in harvest.messages.values())
    if refers or forgot or any(".m" in path.lower() for path in listed):  # Markdown came or went
        database.write_meta(db, adr_renames="behind")
    if steps == [(head, old)]:  # one ordinary commit, whose diff is at hand
        departures.forget(db, gone)
        outdated: set[str] = set()
    else:
        outdated = moves.forget_outdated(repository, db, steps, removed)
    if head:
        unsettled = gone | outdated | harvest.paths | _retrace(repository, db)
        moves.trace(repository, db, graph, unsettled, progress)

    database.write_meta(db, head=head or "", shallow=shallow)
    if repository.partial:
        waiting = departures.provisional(db)
        database.write_meta(db, provisional="yes" if waiting and repository.offline else "")
    sampled = json.loads(meta.get("adr_sampled", "{}"))  # each could show a folder to hold ADRs
    if any(None in (change.old, change.new) or change.path in sampled for change in changes):
        # Lets whatever is derived from the list of files notice that the list has changed.
        database.write_meta(db, listing=head or "")
    if meta.get("copied"):  # from another worktree: to this one, all of it is new
        database.write_meta(db, copied="")
        return Moved(None, None, set(all_ids(db)) - file_decisions(db))
    return Moved(old, changes if old else None, new_decisions)
