"""What a turn changed, by any means: not what the user had edited, nor what a pull brought."""

import contextlib
import os
from itertools import groupby

from neuro_decisions.agents.gate.outcomes import LARGEST_FILE, Edits, Unforeseeable, on_disk
from neuro_decisions.agents.gate.stakes import at_stake
from neuro_decisions.git.activity.dirty import dirty_files
from neuro_decisions.git.activity.reflog import HeadMove, head_moves
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.checkout import is_rebasing, unfinished
from neuro_decisions.git.diffs import tree_changes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.store.turns import TurnStart

_MOST_MOVES = 500
_MOST_FILES = 500
_SECONDS_OF_DOUBT = 0.02  # a file's time comes from a coarser clock


def stored(blobs: Blobs, blob: str | None) -> bytes | None:
    if (text := blobs.read(blob) if blob else None) is None and blob:
        raise Unforeseeable
    return text


def _moves_since(repo: Worktree, start: TurnStart) -> list[HeadMove]:
    """The oldest first. Where the reflog does not tell, HEAD came to be here by another's work."""
    moves = head_moves(repo, _MOST_MOVES)
    listed: list[list[str | int]] = [[*move] for move in moves]
    count = listed.index(start.last_move) if start.last_move in listed else 0
    moves = moves[:count][::-1]
    if (moves[-1].commit if moves else start.head) != repo.head:
        moves.append(HeadMove(str(repo.head), 0, "unknown"))
    return moves


def _follow_head(
    repo: Worktree, start: TurnStart, moves: list[HeadMove]
) -> tuple[dict[str, str | None], set[str]]:
    """The blob that each file had before the turn's commits; and the files that others changed.

    A rebase counts as one move, in which the turn's own commits cancel out.
    """
    bases: dict[str, str | None] = {}
    brought, here = set(), start.head
    for is_own, run in groupby(moves, lambda move: move.is_own_work):
        there = [*run][-1].commit
        for change in tree_changes(repo, here, there):
            if is_own:
                bases.setdefault(change.path, change.old)
            else:
                bases.pop(change.path, None)
                brought.add(change.path)
        here = there
    return bases, brought


def _is_older(path: str, moment: float) -> bool:
    try:
        found = os.lstat(path)
    except OSError:
        return False
    return max(found.st_mtime, found.st_ctime) < moment - _SECONDS_OF_DOUBT


def turn_changes(ws: Workspace, start: TurnStart) -> tuple[Edits, set[str]]:
    """With the commits that it made."""
    repo, root = ws.repo, str(ws.repo.root)
    moves = _moves_since(repo, start)
    bases, brought = _follow_head(repo, start, moves)
    # Where the user's edit and another's commit met in one file, nobody's part can be told.
    unknown = {*start.unread, *(brought & start.files.keys())}
    named = {*dirty_files(repo), *bases, *start.files} - unknown
    # A file that was not written to may still differ: it is untracked, or HEAD was reset.
    older = {path for path in named if _is_older(os.path.join(root, path), start.time)}
    if not all(os.path.lexists(os.path.join(root, path)) for path in named):
        older &= brought  # or its folder was moved
    paths = sorted(named - older)
    if not paths or is_rebasing(repo) or unfinished(repo):
        return {}, set()
    if len(paths) > _MOST_FILES:
        first = at_stake(ws, paths)
        paths = sorted(paths, key=lambda path: path not in first)[:_MOST_FILES]
    edits: Edits = {}
    with Blobs(repo, largest=LARGEST_FILE) as blobs:
        for path in paths:
            with contextlib.suppress(Unforeseeable):
                blob = bases.get(path, ws.tree.blob(path))
                old = start.files[path] if path in start.files else stored(blobs, blob)
                if (new := on_disk(os.path.join(root, path))) != old:
                    edits[path] = old, new
    return edits, {move.commit for move in moves if move.is_own_work}
