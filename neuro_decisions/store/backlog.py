"""Which worktrees wait for the background process, and the lock that lets there be only one.

A worktree's note stays until its work is done, so a process that was killed is missed.
"""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterator

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.store.home import home

_FOLDER = "unfinished"
_LOCK = "background.lock"
_FREE_STARTS = 5
_FIRST_REST = 60  # seconds, and twice as long after each further start


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextlib.contextmanager
def claim(folder: str) -> Iterator[int | None]:
    """The lock's descriptor; None if it is held. A child that inherits it holds it till it dies."""
    descriptor = os.open(os.path.join(folder, _LOCK), os.O_RDWR | os.O_CREAT, 0o666)
    try:
        yield descriptor if _lock(descriptor) else None
    finally:
        os.close(descriptor)


def is_running(folder: str) -> bool:
    with contextlib.suppress(OSError), claim(folder) as lock:
        return lock is None
    return False


class Note:
    """That a worktree waits, and how often in a row a process has taken it up in vain."""

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self.name = folder, name
        self._path = os.path.join(folder, _FOLDER, name)

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def read(self) -> tuple[Worktree, int] | None:
        try:
            with open(self._path, "rb") as file:
                (root, git_dir, common_dir, config), starts = json.load(file)
            pairs = tuple(map(tuple, config))
            return Worktree(root, git_dir, common_dir, None, pairs, git_dir, True), int(starts)
        except (OSError, ValueError, TypeError):
            return None

    def starts(self) -> int:
        return said[1] if (said := self.read()) else 0

    def rest(self) -> float:
        """The seconds until it may be taken up again."""
        if (failures := self.starts() - _FREE_STARTS) < 0:
            return 0
        with contextlib.suppress(OSError):
            since = abs(time.time() - os.path.getmtime(self._path))
            return max((_FIRST_REST << min(failures, 30)) - since, 0)
        return 0

    def write(self, repo: Worktree, starts: int) -> None:
        with contextlib.suppress(FileExistsError):
            os.mkdir(os.path.dirname(self._path))
        draft = os.path.join(self.folder, _FOLDER, f".{os.urandom(8).hex()}")
        try:
            with open(draft, "w", encoding="ascii") as file:
                json.dump([[repo.root, repo.git_dir, repo.common_dir, repo.config], starts], file)
            os.replace(draft, self._path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.remove(draft)

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            os.remove(self._path)


def note_of(repo: Worktree) -> Note:
    is_linked = os.path.basename(os.path.dirname(repo.git_dir)) == "worktrees"
    name = f"linked-{os.path.basename(repo.git_dir)}" if is_linked else "main"
    return Note(home(repo.status_folder), name)


def notes(folder: str) -> list[Note]:
    with contextlib.suppress(OSError):
        names = os.listdir(os.path.join(folder, _FOLDER))
        return [Note(folder, name) for name in sorted(names) if not name.startswith(".")]
    return []
