"""What a sync leaves undone: a little is done at once, and the rest by a detached worker."""

import contextlib
import os
import subprocess
import sys
from itertools import islice

from neuro_decisions.git.worktree import Worktree, environment_without
from neuro_decisions.index.defined_names import parse
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.store.index.changes import changes_of
from neuro_decisions.store.index.departures import guesses
from neuro_decisions.store.index.key_rows import unparsed
from neuro_decisions.store.sql import SqliteError, exclusive, is_busy, is_unwritable

_WORKER = "neuro_decisions.upkeep.worker"
_FILES_AT_ONCE = 40
_SECONDS_AT_ONCE = 0.1  # in a hook
_SWITCH = "NEURO_DECISIONS_BACKGROUND"
LOCK = "background.lock"
_DETACHED_ON_WINDOWS = 0x00000208  # DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP


def is_running(folder: str) -> bool:
    try:
        with exclusive(os.path.join(folder, LOCK), 0):
            return False
    except SqliteError as error:
        return is_busy(error)


def start_worker(repository: Worktree, folder: str | None = None) -> None:
    """Starts the process, unless it is running, and returns at once."""
    if os.environ.get(_SWITCH) == "0" or is_running(folder or repository.index_folder):
        return
    place = {"GIT_DIR": repository.git_dir}
    if repository.root:
        place["GIT_WORK_TREE"] = repository.root
    with contextlib.suppress(OSError):
        # A host waits for its hook's output to close, so the child must inherit none of it.
        # -P keeps the repository's own files from being imported in place of modules.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", _WORKER],
            cwd=repository.root or repository.git_dir,
            env=environment_without("GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX") | place,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_DETACHED_ON_WINDOWS if os.name == "nt" else 0,
        )
        child.returncode = 0  # never waited for, on purpose


def keep_up(ws: Workspace, *, background: bool) -> bool:
    """Returns whether it may have written to the index, which `ws` would not see."""
    commits = unparsed(ws.index, _FILES_AT_ONCE + 1)
    few = not any(islice(changes_of(ws.index, commits), _FILES_AT_ONCE, None))
    try:
        done = few and parse(ws, commits, _SECONDS_AT_ONCE if ws.deadline else 10)
        if background and (not done or guesses(ws.index)):
            start_worker(ws.repo, ws.folder)
    except SqliteError as error:  # what is not read now stays listed, for after the next sync
        if not (is_busy(error) or is_unwritable(error)):
            raise
    return few
