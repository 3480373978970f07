"""The texts that the parser could not take, so that no process of the clone tries one again.

It is a plain file, as it is written in the middle of reads and of the index's transactions.
"""

import contextlib
import json
import os
from functools import cached_property

from neuro_decisions.git.worktree import Worktree


class RefusalLog:
    def __init__(self, repository: Worktree) -> None:
        self.path = os.path.join(repository.status_folder, "unparsable.jsonl")

    @cached_property
    def _entries(self) -> dict[str, tuple[str, str]]:
        entries = {}
        with contextlib.suppress(OSError), open(self.path, "rb") as file:
            for line in file:
                with contextlib.suppress(ValueError, TypeError):  # half written
                    key, path, reason = map(str, json.loads(line))
                    entries[key] = path, reason
        return entries

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def add(self, key: str, path: str, reason: str) -> None:
        self._entries[key] = path, reason
        with contextlib.suppress(OSError), open(self.path, "a", encoding="ascii") as file:
            file.write(json.dumps([key, path, reason]) + "\n")

    def by_path(self) -> dict[str, str]:
        """The latest reason for each."""
        return dict(self._entries.values())
