"""Work that nobody should wait for, done by one detached process for each worktree."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import subprocess
import sys
from typing import TYPE_CHECKING

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.worktree import Worktree, environment_without, locate
from neuro_decisions.store.hook_log import log_fault
from neuro_decisions.store.index.database import exclusive
from neuro_decisions.store.sql import is_busy

if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace

SWITCH = "NEURO_DECISIONS_BACKGROUND"
_MOST_GRADED_AHEAD = 2000  # the newest
_BATCH = 100
_LOCK = "background.lock"
_DETACHED_ON_WINDOWS = 0x00000208  # DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP


def is_running(folder: str) -> bool:
    try:
        with exclusive(os.path.join(folder, _LOCK), 0):
            return False
    except sqlite3.Error as error:
        return is_busy(error)


def catch_up(repository: Worktree, folder: str | None = None) -> None:
    """Starts the process, unless it is running, and returns at once."""
    if os.environ.get(SWITCH) == "0" or is_running(folder or repository.index_folder):
        return
    place = {"GIT_DIR": repository.git_dir}
    if repository.root:
        place["GIT_WORK_TREE"] = repository.root
    with contextlib.suppress(OSError):
        # A host waits for its hook's output to close, so the child must inherit none of it.
        # -P keeps the repository's own files from being imported in place of modules.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            cwd=repository.root or repository.git_dir,
            env=environment_without("GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX") | place,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_DETACHED_ON_WINDOWS if os.name == "nt" else 0,
        )
        child.returncode = 0  # never waited for, on purpose


def finish(ws: Workspace) -> None:
    """Does here and now what syncs have left for later."""
    from neuro_decisions.index.defined_names import parse, unparsed
    from neuro_decisions.index.moves import verify

    # With no snapshot held after that, the write-ahead log does not grow through the parsing.
    while not verify(ws.repo, ws.index, ws.graph, ws.progress):
        ws.refresh()
    while ws.folder and (commits := unparsed(ws.index)) and parse(ws, commits):
        pass


def _grade_ahead(ws: Workspace) -> None:
    """Fills the cache, so that a hook is left to measure only the files changed since."""
    from neuro_decisions.drift.grading import grade
    from neuro_decisions.status.lookup import all_ids, load

    ws.refresh()
    ids = all_ids(ws)[:_MOST_GRADED_AHEAD]
    for start in range(0, len(ids), _BATCH):
        grade(ws, load(ws, ids[start : start + _BATCH]))
        ws.cache.save()


def _work(repository: Worktree) -> None:
    from neuro_decisions.index.workspace import open_workspace

    with open_workspace(repository) as ws:
        if ws.folder:
            with exclusive(os.path.join(ws.folder, _LOCK), 1):
                if hasattr(os, "nice"):
                    os.nice(15)
                finish(ws)
                _grade_ahead(ws)


def _main() -> None:
    os.environ[SWITCH] = "0"
    repository = locate(offline=True)
    try:
        _work(repository)
    except (DecisionsError, sqlite3.Error, OSError) as error:
        another = isinstance(error, sqlite3.Error) and is_busy(error)
        if not another and os.path.isdir(repository.index_folder):
            log_fault(repository.index_folder, "background", error)


if __name__ == "__main__":
    _main()
