"""Qdrant Edge, in the hub's data folder and a child process.

Edge holds the interpreter while it searches, and some damage to its files ends its process.
"""

import contextlib
import itertools
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from neuro_decisions.hub.projection import shard
from neuro_decisions.hub.projection.points import Encoded, Narrowing, Sparse


def _free_slot(home: Path) -> tuple[int, FileLock]:
    """One process can open a shard, so each hub that runs on one folder has its own."""
    for slot in itertools.count():
        with contextlib.suppress(Timeout):
            (lock := FileLock(home / f"{slot}.lock", thread_local=False)).acquire(blocking=False)
            break
    return slot, lock


class EmbeddedQdrant:
    shared = False

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.slot, self._held = _free_slot(home)
        self._folder, self._lock = home / str(self.slot), threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None

    def _end_child(self) -> None:
        """Each write is flushed, so it has nothing to save."""
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(BrokenPipeError), child:
                child.kill()

    def _call(self, method: str, *arguments: object) -> Any:
        command = [sys.executable, "-Pm", shard.__name__, str(self._folder)]
        with self._lock:
            self._child = child = self._child or subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
            assert child.stdin and child.stdout
            try:
                pickle.dump((method, arguments), child.stdin)
                child.stdin.flush()
                answer, fault = pickle.load(child.stdout)
            except (EOFError, pickle.UnpicklingError, OSError):
                self._end_child()
                answer, fault = None, "its process ended"
        if fault is not None:
            raise OSError(f"{fault}; `hub rebuild` makes {self._folder} again")
        return answer

    def bookmark(self) -> Mapping[str, Any] | None:
        """One that fails twice is taken for lost. The first time, it may just have been killed."""
        for _ in range(2):
            with contextlib.suppress(OSError):
                kept: Mapping[str, Any] | None = self._call("bookmark")
                return kept
        return None

    def reset(self) -> None:
        with self._lock:
            self._end_child()
            self._call("create")

    def write(
        self, points: Sequence[Encoded], removed: Sequence[str], bookmark: dict[str, Any]
    ) -> None:
        self._call("write", points, removed, bookmark)

    def nearest(
        self, vector: list[float] | Sparse, narrowing: Narrowing, most: int
    ) -> dict[str, float]:
        found: dict[str, float] = self._call("nearest", vector, narrowing, most)
        return found

    def close(self) -> None:
        with self._lock:
            self._end_child()
        self._held.release()
