"""The commit graph, as the index holds it: ancestry without starting git."""

from __future__ import annotations

import heapq

from neuro_decisions.rules.tuples import NamedTuple
from neuro_decisions.store.sql import each

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Iterable, Iterator

# hash -> parents, committer time, checksum of the subject
NewCommits = dict[str, tuple[list[str], int, int]]


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    time: int
    level: int  # always greater than that of any ancestor


class CommitGraph:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._known: dict[str, Commit | None] = {}

    def get(self, commit: str) -> Commit | None:
        if commit not in self._known:
            sql = "SELECT parents, time, level FROM commits WHERE hash = ?"
            row = self._db.execute(sql, (commit,)).fetchone()
            self._known[commit] = Commit(commit, row[0].split(), row[1], row[2]) if row else None
        return self._known[commit]

    def __getitem__(self, commit: str) -> Commit:
        found = self.get(commit)
        if found is None:
            raise KeyError(commit)
        return found

    def __contains__(self, commit: str) -> bool:
        return self.get(commit) is not None

    def with_prefix(self, prefix: str) -> list[str]:
        sql = "SELECT hash FROM commits WHERE hash BETWEEN ?1 AND ?1 || 'z'"
        return [commit for (commit,) in self._db.execute(sql, (prefix,))]

    def add(self, commits: NewCommits) -> dict[str, int]:
        """Stores commits whose parents are among them or already here. Returns their levels."""
        levels: dict[str, int] = {}
        for start in reversed(commits):
            pending = [start]
            while pending:
                parents, level, _ = commits[pending[-1]]
                for parent in parents:
                    if parent not in levels and parent in commits:
                        pending.append(parent)
                        break
                    above = (levels[parent] if parent in levels else self[parent].level) + 1
                    level = max(level, above)
                else:
                    levels[pending.pop()] = level
        self._db.executemany(
            "INSERT INTO commits VALUES (?, ?, ?, ?, ?)",
            (
                (commit, " ".join(parents), time, levels[commit], title)
                for commit, (parents, time, title) in sorted(commits.items())
            ),
        )
        self._known.clear()
        return levels

    def remove(self, commits: Iterable[str]) -> None:
        list(each(self._db, "DELETE FROM commits WHERE hash IN (*)", commits))
        self._known.clear()

    def walk(self, tip: str, hide: str | None = None) -> Iterator[Commit]:
        """The commits that `tip` reaches and `hide` does not, in descending order of level."""
        hidden = {tip: False} | ({hide: True} if hide else {})
        queue = sorted((-self[commit].level, commit) for commit in hidden)
        waiting = int(tip != hide)
        while waiting:
            commit = self[heapq.heappop(queue)[1]]
            is_hidden = hidden[commit.hash]
            if not is_hidden:
                waiting -= 1
                yield commit
            for parent in commit.parents:
                if parent not in hidden:
                    hidden[parent] = is_hidden
                    waiting += not is_hidden
                    heapq.heappush(queue, (-self[parent].level, parent))
                elif is_hidden and not hidden[parent]:
                    hidden[parent] = True
                    waiting -= 1

    def is_ancestor(self, older: str, newer: str) -> bool:
        """Whether `older` is a proper ancestor. The cost follows the distance between them."""
        floor = self[older].level
        pending, seen = [newer], set()
        while pending:
            commit = self[pending.pop()]
            if commit.level > floor:
                if older in commit.parents:
                    return True
                pending += [parent for parent in commit.parents if parent not in seen]
                seen.update(commit.parents)
        return False

    def newest_first(self, commits: Iterable[str]) -> list[str]:
        """A descendant first; failing that, the later committer date, then the greater hash."""
        left = list(set(commits))
        if len(left) > 1:
            left.sort(key=lambda commit: (self[commit].time, commit), reverse=True)
        ordered = []
        while len(left) > 1:
            # Only a descendant with an earlier date can overtake, and its level gives it away.
            newest = next(
                commit
                for position, commit in enumerate(left)
                if not any(self.is_ancestor(commit, other) for other in left[position + 1 :])
            )
            left.remove(newest)
            ordered.append(newest)
        return ordered + left
