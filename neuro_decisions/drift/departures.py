"""Finding the commit that took something out of a file, by bisecting the history since."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.diffs import FileChange, tree_changes
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import WatchedFile

_RECENT = 32  # commits


class Departure(NamedTuple):
    commit: str
    old: str  # the file's blob before that commit
    new: str | None
    changes: Sequence[FileChange]  # all that the commit changed
    earlier: Callable[[], Sequence[FileChange]]  # and all since the decision: slow to find


class Departures:
    """`on_time` is called during a long walk, and may raise to end it."""

    def __init__(self, ws: Workspace, on_time: Callable[[], None]) -> None:
        self._ws, self._on_time = ws, on_time
        self._ids = Blobs(ws.repo, contents=False)
        self._blob_at = cache(self._ids.blob_at)
        self._changes = cache(partial(tree_changes, ws.repo))
        self._mainline = [str(ws.repo.head)]  # HEAD and its first parents, as far as was needed
        self._steps = {self._mainline[0]: 0}
        self._children: dict[str, str] = {}
        self._walk = self._walking()

    def close(self) -> None:
        self._ids.close()

    def _blobs_of(self, file: WatchedFile) -> Callable[[str], str | None]:
        names = self._ws.tree.trail(file.origin)[::-1]
        return lambda commit: next(filter(None, (self._blob_at(commit, n) for n in names)), None)

    def leads_to(self, file: WatchedFile) -> bool:
        """Whether HEAD's history is that of this version: a hook also asks about the one before."""
        return self._blobs_of(file)(self._mainline[0]) == file.current

    def find(self, file: WatchedFile, holds: Callable[[str], bool]) -> Departure | None:
        """Where the file's blob last went from one that `holds` something to one that does not."""
        blob, holds = self._blobs_of(file), cache(holds)

        def has_it(commit: str) -> bool:
            return bool(found := blob(commit)) and holds(str(found))

        if file.commit not in self._ws.graph or has_it(self._mainline[0]):
            return None
        for line, ends in self._stretches(file.commit):
            if end := next((end for end in ends if has_it(line[end])), None):
                step = bisect_left(line, True, 1, end, key=has_it)
                commit, parent = line[step - 1], line[step]
                changes = self._changes(parent, commit)
                earlier = partial(self._changes, file.commit, commit)
                return Departure(commit, str(blob(parent)), blob(commit), changes, earlier)
        return None

    def pending(self, file: WatchedFile, base: str, changes: Sequence[FileChange]) -> Departure:
        """That of a change which has yet to land on HEAD."""

        def earlier() -> list[FileChange]:
            landed = self._changes(file.commit, self._mainline[0])
            paths = {change.path for change in changes}
            return [change for change in landed if change.path not in paths]

        return Departure("", base, file.current, changes, earlier)

    def _stretches(self, start: str) -> Iterator[tuple[list[str], list[int]]]:
        """Lines of parents down from HEAD, with the places to try: a hook needs only the first."""
        floor = self._ws.graph[start].level
        while len(self._mainline) <= _RECENT and self._extend():
            pass
        recent = [c for c in self._mainline[: _RECENT + 1] if self._ws.graph[c].level >= floor]
        yield recent, [1, len(recent) - 1] if len(recent) > 1 else []
        line = self._line_to(start)
        # What a verdict accepted may have been there only for a while.
        yield line, [len(line) - 1, *(1 << n for n in range((len(line) - 1).bit_length()))]

    def _extend(self) -> bool:
        parents = self._ws.graph[self._mainline[-1]].parents
        if parents:
            self._steps[parents[0]] = len(self._mainline)
            self._mainline.append(parents[0])
        return bool(parents)

    def _walking(self) -> Iterator[None]:
        """Gives each commit the newest of its children."""
        for commit in self._ws.graph.walk(self._mainline[0]):
            if commit.hash == self._mainline[-1]:
                self._extend()
            for parent in commit.parents:
                self._children.setdefault(parent, commit.hash)
            yield

    def _line_to(self, start: str) -> list[str]:
        while start not in self._steps and start not in self._children:
            self._on_time()
            next(self._walk)
        branch = [start]
        while branch[-1] not in self._steps:
            branch.append(self._children[branch[-1]])
        return self._mainline[: self._steps[branch[-1]]] + branch[::-1]
