"""Finding the newest commit that deleted a path: exactly, or by a quick guess."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence

from neuro_decisions.git import diffs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.progress import Progress
from neuro_decisions.store.index.commits import CommitGraph

_MOST_PATHSPECS = 64
_LARGEST_BATCH = 4096


def _pathspecs(paths: Collection[str]) -> list[str]:
    """A few paths that cover these, so that git need not look into other folders."""
    covering = set(paths)
    while len(covering) > _MOST_PATHSPECS:
        depth = max(path.count("/") for path in covering)
        if not depth:
            return []
        covering = {"/".join(path.split("/")[:depth]) for path in covering}
    return list(covering)


def among(
    repository: Worktree, pairs: Sequence[tuple[str, str | None]], paths: Collection[str]
) -> dict[str, str]:
    """The first of these commits, each given with its parent, to delete each path."""
    changes = diffs.deletions(repository, pairs, _pathspecs(paths))
    found: dict[str, str] = {}
    for commit, _ in pairs:
        for change in changes.get(commit, ()):
            if change.path in paths:
                found.setdefault(change.path, commit)
    return found


def newest(
    repository: Worktree,
    graph: CommitGraph,
    paths: set[str],
    progress: Progress,
    most: int | None = None,
) -> dict[str, str]:
    """Looks at every commit from HEAD back, or at the newest `most`, until all are found."""
    assert repository.head is not None
    walked = itertools.islice(graph.walk(repository.head), most)
    steps = (commit for commit in walked if len(commit.parents) == 1)
    found: dict[str, str] = {}
    size, done = 1, 0
    while (wanted := paths - found.keys()) and (batch := list(itertools.islice(steps, size))):
        found |= among(repository, [(c.hash, c.parents[0]) for c in batch], wanted)
        done += len(batch)
        size = min(size * 16, _LARGEST_BATCH)
        progress("Following moved files", done, None)
    return found


class Mainline:
    """HEAD's first-parent line, oldest first, and the step at which each commit joined it."""

    def __init__(self, head: str, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents
        self.line = [head]
        while above := parents[self.line[-1]]:
            self.line.append(above[0])
        self.line.reverse()
        self.step = dict(zip(self.line, itertools.count()))
        self._merged: dict[int, list[str]] = {}
        for step, commit in enumerate(self.line):
            if len(parents[commit]) > 1:
                merged = self._merged[step] = [commit]
                for one in merged:
                    for parent in parents[one]:
                        if parent not in self.step:
                            self.step[parent] = step
                            merged.append(parent)

    def brought_by(self, steps: Iterable[int]) -> list[tuple[str, str]]:
        """The commits of these steps that are not merges, each with its parent."""
        commits = (c for step in steps for c in self._merged.get(step, [self.line[step]]))
        return [(c, self._parents[c][0]) for c in commits if len(self._parents[c]) == 1]


def guessed(
    repository: Worktree, mainline: Mainline, known_in: Mapping[str, str], progress: Progress
) -> dict[str, str]:
    """Bisects between HEAD and a commit that each path is `known_in`.

    This finds a deletion in a few look-ups. It is the newest unless the path was deleted twice.
    """
    from bisect import bisect_left

    from neuro_decisions.git.blobs import Blobs

    steps = set()
    with Blobs(repository, contents=False) as files:
        for done, (path, commit) in enumerate(known_in.items()):
            progress("Following moved files", done, len(known_in))

            def lacks(commit: str, path: str = path) -> bool:
                return "\n" in path or files.read(f"{commit}:{path}") is None

            step = mainline.step[commit]
            if not lacks(mainline.line[step]):  # or its own branch deleted it before the merge
                step = bisect_left(mainline.line, True, step, len(mainline.line) - 1, key=lacks)
            steps.add(step)
    return among(repository, mainline.brought_by(sorted(steps, reverse=True)), known_in)
