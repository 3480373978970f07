"""A decision file that `backfill` drew from a commit watches that commit's files."""

from neuro_decisions.git import diffs, history
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index import moves
from neuro_decisions.model.progress import Progress
from neuro_decisions.store.index.changes import add_changes, set_origin
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.sql import Connection


def settle_origins(
    repository: Worktree,
    db: Connection,
    unsettled: list[tuple[str, str, str | None]],
    progress: Progress,
) -> None:
    """Only while HEAD reaches the commit, so that every clone agrees."""
    graph, boundary, found = CommitGraph(db), repository.shallow_boundary(), {}
    for owner, written, before in unsettled:
        named = graph.with_prefix(written)
        commit = named[0] if len(named) == 1 else None
        if commit != before:
            set_origin(db, owner, commit)
        # A shallow clone's first commit would seem to add every file.
        if commit and (commit not in boundary or history.is_root(repository, commit)):
            found[owner] = commit
    steps = [(commit, next(iter(graph[commit].parents), None)) for commit in {*found.values()}]
    changed = diffs.commit_changes(repository, steps)
    rows = [(owner, "", *one[:3]) for owner, c in found.items() for one in changed.get(c, ())]
    add_changes(db, rows)
    moves.trace(repository, db, graph, {row[2] for row in rows}, progress)
