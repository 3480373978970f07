"""Following watched files that have left their path.

A file went where the newest commit that deleted its path renamed it to. That depends on history
alone, so an index that grew a commit at a time agrees with one built afresh.

Finding that commit for certain means diffing every commit since, which in a long history takes
several times as long as the rest of a first scan. There it is guessed, and `verify` checks later.
"""

from collections.abc import Iterable

from neuro_decisions.errors import GitError
from neuro_decisions.git import diffs
from neuro_decisions.git.history import commits_between
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index import deletions
from neuro_decisions.model.progress import Progress, silent
from neuro_decisions.store.index import database, departures
from neuro_decisions.store.index.cache import Cache
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.sql import Connection

LONG_HISTORY = 5000  # commits
_RECENT = 200


def forget_outdated(
    repository: Worktree, db: Connection, added: list[tuple[str, str | None]], removed: list[str]
) -> set[str]:
    """Drops the departures that added or removed commits have overtaken, and names their paths."""
    known = departures.all_paths(db) if added else ()
    outdated = set(deletions.among(repository, added, known)) if known else set()
    outdated.update(departures.made_by(db, removed))
    departures.forget(db, outdated)
    return outdated


def _untraced(db: Connection, paths: Iterable[str]) -> dict[str, str]:
    """Those paths that are not at HEAD, that a decision leads to, and that have no departure.

    Each comes with the newest commit that is known to have it.
    """
    tree = Tree(db)
    candidates = list(paths)
    tree.prefetch(candidates)
    return departures.lacking(db, [path for path in candidates if tree.blob(path) is None])


def _guessed(
    repository: Worktree, mainline: deletions.Mainline, unsure: dict[str, str], progress: Progress
) -> dict[str, str]:
    """In two halves at once, as each does little but wait for its git."""
    from concurrent.futures import ThreadPoolExecutor

    ours, theirs = (dict([*unsure.items()][half::2]) for half in (0, 1))
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(deletions.guessed, repository, mainline, theirs, silent)
        return deletions.guessed(repository, mainline, ours, progress) | other.result()


def trace(
    repository: Worktree,
    db: Connection,
    graph: CommitGraph,
    paths: Iterable[str],
    progress: Progress,
    *,
    exactly: bool = False,
) -> None:
    """Gives a departure to each of these paths that needs one, and to the paths they lead to."""
    mainline = None
    while wanted := _untraced(db, paths):
        # Asking whether a partial clone has a path would fetch the file.
        certain = exactly or repository.partial or not graph.has_more_than(LONG_HISTORY)
        deleted_by = deletions.newest(
            repository, graph, set(wanted), progress, None if certain else _RECENT
        )
        unsure = {} if certain else {p: c for p, c in wanted.items() if p not in deleted_by}
        if unsure:
            mainline = mainline or deletions.Mainline(str(repository.head), graph.all_parents())
            deleted_by |= _guessed(repository, mainline, unsure, progress)
        steps = [(commit, graph[commit].parents[0]) for commit in set(deleted_by.values())]
        renames, provisional = diffs.renames(repository, steps)
        successors = {
            change.path: change.renamed_to
            for commit, changes in renames.items()
            for change in changes
            if change.renamed_to and deleted_by.get(change.path) == commit
        }
        for path in wanted:
            commit, successor = deleted_by.get(path, ""), successors.get(path)
            departures.add(
                db, path, commit, successor, provisional and not successor, path in unsure
            )
        paths = successors.values()


def _last_deletions(
    repository: Worktree, graph: CommitGraph, cache: Cache, paths: Iterable[str], progress: Progress
) -> dict[str, str]:
    """The newest commit to delete each path, or ''.

    What was found from another HEAD holds if that commit is here, and none of ours deletes it too.
    """
    keys = {f"deleted {path!a}": path for path in paths}
    by_head: dict[str, dict[str, str]] = {}
    for key, said in cache.get([*keys]).items():
        head, _, commit = said.partition(" ")
        if not commit or commit in graph:
            by_head.setdefault(head, {})[keys[key]] = commit
    found: dict[str, str] = {}
    for head, known in by_head.items():
        try:
            ours = [graph[one] for one in commits_between(repository, head, str(repository.head))]
        except GitError:
            continue  # that HEAD has been pruned
        steps = [(one.hash, one.parents[0]) for one in ours if len(one.parents) == 1]
        again = deletions.among(repository, steps, known)
        found |= {path: commit for path, commit in known.items() if path not in again}
    if left := set(keys.values()) - found.keys():
        found |= dict.fromkeys(left, "") | deletions.newest(repository, graph, left, progress)
    cache.put({key: f"{repository.head} {found[path]}" for key, path in keys.items()})
    return found


def verify(
    repository: Worktree, db: Connection, graph: CommitGraph, cache: Cache, progress: Progress
) -> bool:
    """Checks the guesses, and puts the wrong ones right. False if HEAD moved on meanwhile.

    Call it inside a read transaction, which it ends. Writers are not held up by the long walk.
    """
    guessed = departures.guesses(db)
    found = _last_deletions(repository, graph, cache, guessed, progress)
    database.release_snapshot(db)
    if not guessed:
        return True
    with database.transaction(db):
        if database.read_meta(db).get("head") != repository.head:
            return False
        departures.confirm(db, guessed)
        wrong = [path for path, commit in guessed.items() if found[path] != commit]
        departures.forget(db, wrong)
        trace(repository, db, graph, wrong, progress, exactly=True)
    return True
