"""Starting the one detached process of a clone, which does what nobody should wait for."""

import contextlib
import os
import sys
from collections.abc import Sequence

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.store.backlog import Note, claim, note_of

SWITCH = "NEURO_DECISIONS_BACKGROUND"
_WORKER = "neuro_decisions.upkeep.worker"
_NICENESS = 10


def is_allowed() -> bool:
    return os.environ.get(SWITCH) != "0"


def _spawn(note: Note, lock: int) -> None:
    import subprocess

    if sys.platform == "win32":  # where a lock is not inherited, so the child takes it anew
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags, stdin = flags | subprocess.BELOW_NORMAL_PRIORITY_CLASS, subprocess.DEVNULL
    else:
        flags, stdin = 0, lock
    # A host waits for its hook's output to close, so the child must inherit none of it.
    # -P keeps the files of the current folder from being imported in place of modules.
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", _WORKER, note.folder, note.name],
        cwd=note.folder,
        stdin=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    child.returncode = 0  # never waited for, on purpose
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, child.pid, max(os.nice(0), _NICENESS))
        # Linux shares the processor out among sessions first, and the child has its own.
        with open(f"/proc/{child.pid}/autogroup", "w", encoding="ascii") as session:
            session.write(str(_NICENESS))


def start_worker(repository: Worktree) -> None:
    """Notes that this worktree has work for it, and starts it unless it runs. Returns at once."""
    if not is_allowed():
        return
    note = note_of(repository)
    with contextlib.suppress(OSError):
        if not note.read():
            note.write(repository, 0)
        if not note.rest():
            with claim(note.folder) as lock:
                if lock is not None:
                    note.write(repository, note.starts() + 1)
                    _spawn(note, lock)


def _key_of_wanted(ws: Workspace) -> str:
    return f"wanted grades {ws.repo.head}"


def wanted_grades(ws: Workspace) -> list[str]:
    return "".join(ws.cache.get([_key_of_wanted(ws)]).values()).split()


def grade_later(ws: Workspace, ids: Sequence[str]) -> None:
    """For those that a hook could not grade. Each is asked for once, as nobody may be able to."""
    if not (wanted := {*wanted_grades(ws)}).issuperset(ids):
        ws.cache.put({_key_of_wanted(ws): " ".join(wanted.union(ids))})
        if ws.cache.save():
            start_worker(ws.repo)
