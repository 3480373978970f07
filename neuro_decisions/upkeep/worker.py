"""The detached process. A clone has one, which takes its waiting worktrees in turn."""

import os
import sys
import time
from collections.abc import Iterator

from neuro_decisions.errors import Busy, NotARepository
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.store.backlog import Note, claim, note_of, notes
from neuro_decisions.store.hook_log import log_fault
from neuro_decisions.upkeep.chores import turns

_TRIES_FOR_THE_LOCK = 20


def _is_there(repository: Worktree) -> bool:
    return all(map(os.path.isdir, filter(None, (repository.root, repository.git_dir))))


def _located(repository: Worktree) -> Worktree:
    now = repository.located_again()
    if not _is_there(now):  # opening its index would make its folder again
        raise NotARepository(now.git_dir)
    return now


def _serve(note: Note, *, counted: bool) -> Iterator[bool]:
    """The note goes once the work is done, or the worktree is gone. After a fault it stays."""
    if not (said := note.read()):
        return note.remove()
    repository, starts = said
    try:
        # A note that came with a copy of the clone is about the original.
        if _is_there(repository) and os.path.samefile(note_of(repository).folder, note.folder):
            note.write(repository, starts if counted else starts + 1)
            for advanced in turns(Facade(lambda: _located(repository), background=False)):
                if advanced:
                    note.write(repository, 1)
                yield True
    except BaseException as error:  # noqa: BLE001 - a parser's panic is not an Exception
        if _is_there(repository):
            if not isinstance(error, Busy):
                log_fault(repository.status_folder, "background", error)
            return
    note.remove()


def _work(folder: str, first: str) -> None:
    """`first` names the note whose start has been counted."""
    serving = {first: _serve(Note(folder, first), counted=True)}
    failed: set[str] = set()
    while serving:
        for name, work in list(serving.items()):
            if not next(work, False):
                del serving[name]
                failed.add(name)
        waiting = {note.name: note for note in notes(folder)}
        failed &= waiting.keys()
        for name, note in waiting.items():
            if not (name in serving or name in failed or note.rest()):
                serving[name] = _serve(note, counted=False)


def _main(folder: str, first: str) -> None:
    if sys.platform == "win32":
        for _ in range(_TRIES_FOR_THE_LOCK):
            with claim(folder) as lock:
                if lock is not None:
                    _work(folder, first)
                    break
            time.sleep(0.01)
    else:
        _work(folder, first)  # the lock came as stdin


if __name__ == "__main__":
    _main(*sys.argv[1:])
