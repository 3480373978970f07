"""Noting how a worktree stands as a turn begins, so that the user's edits are not the agent's."""

import os
import time
from collections.abc import Collection

from neuro_decisions.agents.gate.outcomes import Unforeseeable, on_disk
from neuro_decisions.agents.gate.stakes import at_stake
from neuro_decisions.agents.protocol import PROMPT, SILENCE, HookAnswer, HookEvent
from neuro_decisions.facade import Facade
from neuro_decisions.git.activity.dirty import UNTRACKED, dirty_files
from neuro_decisions.git.activity.reflog import head_moves
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.store import turns
from neuro_decisions.store.home import home

_MOST_BYTES = 4 << 20


def _contents(root: str, paths: Collection[str]) -> dict[str, bytes | None]:
    files, room = {}, _MOST_BYTES
    for path in sorted(paths):
        try:
            files[path] = text = on_disk(os.path.join(root, path))
        except Unforeseeable:
            continue
        if (room := room - len(text or b"")) < 0:
            break
    return files


def note_start(repo: Worktree, event: HookEvent, hook: str, deadline: float) -> HookAnswer:
    """An untracked file may hold a secret, so it is copied only if a decision covers it."""
    if not (repo.root and repo.head):
        return SILENCE
    folder, now = home(repo.status_folder), time.time()
    if event.kind == PROMPT:
        turns.end(folder, event.session)  # one that was interrupted has had no end
    elif turns.has_begun(folder, event.session, repo.root):
        return SILENCE
    last_move = [field for move in head_moves(repo, 1) for field in move]
    dirty = dirty_files(repo)
    kept = {path for path in dirty if dirty[path] != UNTRACKED}
    if untracked := [path for path in dirty if path not in kept]:
        kept |= Facade(lambda: repo, deadline=deadline).ask(at_stake, untracked)
    files = _contents(repo.root, kept)
    start = turns.TurnStart(now, repo.head, last_move, files, sorted(kept - files.keys()))
    turns.begin(folder, event.session, repo.root, start)
    return SILENCE
