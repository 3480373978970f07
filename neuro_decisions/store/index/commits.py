"""The commit graph, as the index holds it: ancestry without starting git."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.sql import Connection, each, insert

# hash -> parents, committer time, checksum of the subject
NewCommits = dict[str, tuple[list[str], int, int]]


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    time: int
    level: int  # always greater than that of any ancestor


class CommitGraph:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._known: dict[str, Commit | None] = {}
        self._whole: NewCommits = {}  # every commit, when they were all added at once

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

    def has_more_than(self, count: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM commits LIMIT 1 OFFSET ?", (count,)).fetchone())

    def all_parents(self) -> dict[str, list[str]]:
        if self._whole:
            return {commit: about[0] for commit, about in self._whole.items()}
        rows = self._db.execute("SELECT hash, parents FROM commits")
        return {commit: parents.split() for commit, parents in rows}

    def with_prefix(self, prefix: str) -> list[str]:
        sql = "SELECT hash FROM commits WHERE hash BETWEEN ?1 AND ?1 || 'z'"
        return [commit for (commit,) in self._db.execute(sql, (prefix,))]

    def add(self, commits: NewCommits) -> dict[str, int]:
        """Stores commits whose parents are among them or already here. Returns their levels."""
        self._whole = {} if self.has_more_than(0) else commits
        levels: dict[str, int] = {}
        pending = list(commits.items())  # git lists nearly every parent after its children
        while pending:
            commit, (parents, level, _) = pending.pop()
            for parent in parents:
                below = levels.get(parent)
                if below is None:
                    if parent in commits:
                        pending += ((commit, commits[commit]), (parent, commits[parent]))
                        break
                    below = self[parent].level
                if below >= level:
                    level = below + 1
            else:
                levels[commit] = level
        rows = [(c, " ".join(p), t, levels[c], s) for c, (p, t, s) in commits.items()]
        rows.sort(key=itemgetter(0))  # in order, they go in quicker
        insert(self._db, "commits", rows)
        self._known.clear()
        return levels

    def remove(self, commits: Iterable[str]) -> None:
        list(each(self._db, "DELETE FROM commits WHERE hash IN (*)", commits))
        self._known.clear()

    def walk(self, tip: str, hide: str | None = None) -> Iterator[Commit]:
        """The commits that `tip` reaches and `hide` does not, in descending order of level."""

        import heapq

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
        # Only a descendant with an earlier date can overtake, and its level gives it away.
        raised = [c for c in left if self[c].level > self[c].time] if len(left) > 1 else []
        ordered = []
        while raised:
            newest = next(c for c in left if not any(self.is_ancestor(c, late) for late in raised))
            left.remove(newest)
            ordered.append(newest)
            if newest in raised:
                raised.remove(newest)
        return ordered + left
