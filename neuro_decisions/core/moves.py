"""Following watched files that have left their path.

A file went where the newest commit that deleted its path renamed it to. That depends on history
alone, so an index that grew a commit at a time agrees with one built afresh.
"""

from __future__ import annotations

import itertools

from neuro_decisions.errors import GitError
from neuro_decisions.git import history
from neuro_decisions.rules.paths import file_name
from neuro_decisions.store.files import Tree
from neuro_decisions.store.sql import each, loaded, stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Collection, Iterable

    from neuro_decisions.core.progress import Progress
    from neuro_decisions.git.repository import Repository
    from neuro_decisions.store.commits import CommitGraph

_DELETIONS = ("--no-renames", "--diff-filter=D")
_RENAMES = ("--diff-filter=R", "-l2000")
_MOST_PATHSPECS = 64
_LARGEST_BATCH = 4096


def _pathspecs(paths: Collection[str]) -> list[str]:
    """A few paths that cover these, so that git need not look into other folders."""
    covering = set(paths)
    while len(covering) > _MOST_PATHSPECS:
        depth = max(path.count("/") for path in covering)
        if not depth:
            return []
        covering = {"/".join(path.split("/")[:depth]) for path in covering}
    return ["--", *covering]


def _deletions(
    repository: Repository, pairs: list[tuple[str, str | None]], paths: Collection[str]
) -> dict[str, str]:
    """The first of these commits to delete each path."""
    changes = history.commit_changes(repository, pairs, (*_DELETIONS, *_pathspecs(paths)))
    found: dict[str, str] = {}
    for commit, _ in pairs:
        for change in changes.get(commit, ()):
            if change.path in paths:
                found.setdefault(change.path, commit)
    return found


def forget_outdated(
    repository: Repository,
    db: sqlite3.Connection,
    added: list[tuple[str, str | None]],
    removed: list[str],
) -> set[str]:
    """Drops the departures that added or removed commits have overtaken, and names their paths."""
    known = {loaded(path) for (path,) in db.execute("SELECT path FROM departures")} if added else ()
    outdated = set(_deletions(repository, added, known)) if known else set()
    sql = "SELECT path FROM departures WHERE owner IN (*)"
    outdated.update(loaded(path) for (path,) in each(db, sql, removed))
    forget(db, outdated)
    return outdated


def forget(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    list(each(db, "DELETE FROM departures WHERE path IN (*)", map(stored, paths)))


def _untraced(db: sqlite3.Connection, paths: Iterable[str]) -> set[str]:
    """Those paths that are not at HEAD, that a decision leads to, and that have no departure."""
    tree = Tree(db)
    candidates = list(paths)
    tree.prefetch(candidates)
    missing = [stored(path) for path in candidates if tree.blob(path) is None]

    def among_missing(sql: str) -> set[str]:
        return {loaded(path) for (path,) in each(db, sql, missing)}

    watched = among_missing("SELECT path FROM changes WHERE path IN (*) AND new IS NOT NULL")
    led_to = among_missing("SELECT successor FROM departures WHERE successor IN (*)")
    return (watched | led_to) - among_missing("SELECT path FROM departures WHERE path IN (*)")


def _newest_deletions(
    repository: Repository, graph: CommitGraph, paths: set[str], progress: Progress
) -> dict[str, str]:
    assert repository.head is not None
    steps = (commit for commit in graph.walk(repository.head) if len(commit.parents) == 1)
    found: dict[str, str] = {}
    size, done = 1, 0
    while (wanted := paths - found.keys()) and (batch := list(itertools.islice(steps, size))):
        found |= _deletions(repository, [(c.hash, c.parents[0]) for c in batch], wanted)
        done += len(batch)
        size = min(size * 16, _LARGEST_BATCH)
        progress("Following moved files", done, None)
    return found


def _renames(
    repository: Repository, graph: CommitGraph, commits: Iterable[str]
) -> tuple[dict[str, list[history.Change]], bool]:
    """The renames in these commits, and whether blobs were lacking to find them all."""
    pairs = [(commit, graph[commit].parents[0]) for commit in commits]
    try:
        return history.commit_changes(repository, pairs, ("-M", *_RENAMES)), False
    except GitError:
        return history.commit_changes(repository, pairs, ("-M100%", *_RENAMES)), True


def trace(
    repository: Repository,
    db: sqlite3.Connection,
    graph: CommitGraph,
    paths: Iterable[str],
    progress: Progress,
) -> None:
    """Gives a departure to each of these paths that needs one, and to the paths they lead to."""
    while wanted := _untraced(db, paths):
        deleted_by = _newest_deletions(repository, graph, wanted, progress)
        renames, provisional = _renames(repository, graph, set(deleted_by.values()))
        successors = {
            change.path: change.renamed_to
            for commit, changes in renames.items()
            for change in changes
            if change.renamed_to and deleted_by.get(change.path) == commit
        }
        db.executemany(
            "INSERT INTO departures VALUES (?, ?, ?, ?, ?)",
            (
                (
                    stored(path),
                    file_name(path),
                    deleted_by.get(path, ""),
                    stored(successors[path]) if path in successors else None,
                    provisional and path not in successors,
                )
                for path in wanted
            ),
        )
        paths = successors.values()
