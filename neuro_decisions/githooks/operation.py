"""Where the git operation that has just ended began."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress

from neuro_decisions.git import refs
from neuro_decisions.git.diffs import FileChange, tree_changes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index import database, schema
from neuro_decisions.store.index.cache import arrival_key
from neuro_decisions.store.index.changes import any_changed, any_moved_to, guarding
from neuro_decisions.store.sql import SqliteError

_LONGEST_LOG_LINE = 4096
_MOST_COMMITS_SCANNED = 100
_SECONDS_FOR_A_LOOK = 0.1


class Side(NamedTuple):
    """A commit that the operation started from, or brought in."""

    commit: str
    changes: list[FileChange]  # from it to HEAD


def _is_indexed(folder: str) -> bool:
    path = os.path.join(folder, database.FILE_NAME)
    with suppress(SqliteError):
        if os.path.exists(path):
            with closing(database.connect(path, _SECONDS_FOR_A_LOOK)) as db:
                is_ours = database.version_of(db) == schema.VERSION
                return is_ours and bool(database.read_meta(db).get("head"))
    return False


def is_first_scan_long(repository: Worktree) -> bool:
    """Whether there is no index to start from yet, and too much history for a commit to wait."""
    if _is_indexed(repository.index_folder) or _is_indexed(repository.status_folder):
        return False
    return refs.reaches_more_than(repository, _MOST_COMMITS_SCANNED)


def _left_for(ws: Workspace, head: str) -> str | None:
    """The commit that HEAD last moved from. Asking git would cost every commit a process."""
    try:
        with open(os.path.join(ws.repo.git_dir, "logs", "HEAD"), "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _LONGEST_LOG_LINE, 0))
            last = file.read().rstrip(b"\n").rpartition(b"\n")[2].decode("latin-1")
    except OSError:  # a reftable repository has no such file
        return None
    old, _, rest = last.partition(" ")
    return old if rest.startswith(head) and len(old) == len(head) and old.strip("0") else None


def _rebase_starts(ws: Workspace) -> list[str | None]:
    """The branch as it was, and the commit that it was put onto."""
    starts: list[str | None] = []
    try:
        for name in ("orig-head", "onto"):
            with open(os.path.join(ws.repo.git_dir, "rebase-merge", name), "rb") as file:
                starts.append(file.read().decode().strip())
    except FileNotFoundError:  # `rebase --apply` keeps neither
        return [refs.commit_named(ws.repo, "ORIG_HEAD"), refs.last_rebased_onto(ws.repo)]
    return starts


def _starts(ws: Workspace, hook: str, arguments: list[str], head: str) -> list[str | None]:
    parents = ws.graph[head].parents
    if hook == "post-rewrite":
        return _rebase_starts(ws) if arguments[:1] == ["rebase"] else []
    if hook == "post-merge":
        if arguments[:1] == ["1"]:  # a squash: HEAD moves with the commit that follows
            return []
        start = refs.commit_named(ws.repo, "ORIG_HEAD")
    elif logged := _left_for(ws, head):  # an amend starts from the commit that it replaces
        start = logged
    elif parents and ws.moved and ws.moved.old_head == parents[0]:
        start = parents[0]
    else:
        start = refs.commit_named(ws.repo, "HEAD@{1}") or next(iter(parents), None)
    return [start, *(parents[1:] if start in parents[:1] else ())]


def _side(ws: Workspace, commit: str, head: str) -> Side:
    if ws.moved and ws.moved.old_head == commit and ws.moved.changes is not None:
        return Side(commit, ws.moved.changes)
    return Side(commit, tree_changes(ws.repo, commit, head))


def moved_into(ws: Workspace, side: Side) -> list[str]:
    """The commits whose code an earlier grade followed to a file that differs from this side."""
    noted = ws.cache.get([arrival_key(change.path) for change in side.changes])
    return " ".join(noted.values()).split()


def _touches_a_decision(ws: Workspace, side: Side) -> bool:
    paths = [change.path for change in side.changes]
    is_watched = any_changed(ws.index, paths) or any_moved_to(ws.index, paths)
    is_stated = not paths and ws.moved and ws.moved.new_decisions  # in an empty commit
    return bool(is_watched or is_stated or moved_into(ws, side) or guarding(ws.index, paths))


def operation(ws: Workspace, hook: str, arguments: list[str]) -> list[Side] | None:
    """Its sides, ours first; None when it changed no file that a decision watches or guards."""
    head = ws.repo.head
    if head is None:
        return None
    starts = [start for start in _starts(ws, hook, arguments, head) if start and start != head]
    sides = [_side(ws, start, head) for start in starts]
    return sides if any(_touches_a_decision(ws, side) for side in sides) else None


def edited_files(now: Decision, was: Decision) -> Iterator[tuple[WatchedFile, str | None]]:
    """Each file that the operation changed, with the blob that it had before."""
    before = {(file.commit, file.origin): file.current for file in was.watched}
    for file in now.watched:
        if (earlier := before.get((file.commit, file.origin))) != file.current:
            yield file, earlier
