"""The commits that changed a decision's files after it was made."""

from collections.abc import Iterable, Iterator, Sequence

from neuro_decisions.drift.measurer import Measurer
from neuro_decisions.drift.versions import MissingBlob, OutOfTime
from neuro_decisions.git.edits import Edit, common_ancestor, edits, lineage
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import WatchedFile

_HURRIED_COMMITS = 200
_HURRIED_VERSIONS = 5


class Causes:
    """The later history of some watched files. One walk serves any number of decisions.

    In a hurry, it goes back only a short way.
    """

    def __init__(
        self, ws: Workspace, files: Iterable[WatchedFile], *, hurried: bool = False
    ) -> None:
        self._ws, self._hurried = ws, hurried
        changed = [file for file in files if file.changed]
        self._names = {origin: ws.tree.trail(origin) for origin in {f.origin for f in changed}}
        starts = sorted({file.commit for file in changed}, key=self._age, reverse=True)
        self._bit = {commit: 1 << number for number, commit in enumerate(starts)}
        self._known_to = dict(self._bit)  # for each commit, the bits of the starts that reach it
        self._by_name: dict[str, list[Edit]] = {}
        self._by_origin: dict[str, list[Edit]] = {}
        if not starts:
            return
        hidden = self._horizon() if hurried else common_ancestor(ws.repo, starts)
        commits = lineage(ws.repo, hidden)
        for commit, *parents in commits:
            if bits := self._known_to.get(commit):
                for parent in parents:
                    others = self._known_to.get(parent)
                    self._known_to[parent] = bits | others if others else bits
        names = {name for trail in self._names.values() for name in trail}
        for name, edit in edits(ws.repo, [commit for commit, *_ in commits], names):
            self._by_name.setdefault(name, []).append(edit)

    def _age(self, commit: str) -> tuple[int, str]:
        return self._ws.graph[commit].level, commit

    def _horizon(self) -> list[str]:
        """A commit some way down the first parents, or sooner the one start that there is."""
        commit = self._ws.graph[str(self._ws.repo.head)]
        for _ in range(_HURRIED_COMMITS):
            if not commit.parents or self._bit.keys() == {commit.hash}:
                break
            commit = self._ws.graph[commit.parents[0]]
        return [commit.hash]

    def _edits(self, origin: str) -> list[Edit]:
        """Those of a file under all its names, the newest first. A mere move is none."""
        if origin not in self._by_origin:
            joined: dict[str, Edit] = {}
            for name in self._names[origin]:
                for edit in self._by_name.get(name, ()):
                    other = joined.get(edit.commit, edit)
                    olds = tuple(a or b for a, b in zip(other.olds, edit.olds, strict=True))
                    joined[edit.commit] = Edit(edit.commit, olds, other.new or edit.new)
            found = [edit for edit in joined.values() if edit.new not in edit.olds]
            self._by_origin[origin] = sorted(found, key=lambda e: self._age(e.commit), reverse=True)
        return self._by_origin[origin]

    def since(self, file: WatchedFile) -> Iterator[Edit]:
        """The edits that led from the decision to HEAD, and none that a merge threw away."""
        led_here, certain = {file.current}, True
        for edit in self._edits(file.origin):
            is_earlier = self._known_to.get(edit.commit, 0) & self._bit[file.commit]
            if not is_earlier and (edit.new in led_here or not certain):
                led_here.update(edit.olds)
                # A side of a merge that had it under another name does not say which version.
                certain = certain and (len(edit.olds) == 1 or all(edit.olds))
                yield edit

    def stale_commits(self, files: Sequence[WatchedFile]) -> tuple[str, ...]:
        """The commits that took these files from their baselines, the newest first."""
        found: set[str] = set()
        for file in files:
            steps = list(self.since(file)) if file.changed else []
            if settled := next((s.commit for s in steps if s.new == file.accepted), None):
                precedes = self._ws.graph.is_ancestor
                later = [
                    s for s in steps if s.commit != settled and not precedes(s.commit, settled)
                ]
                steps = later or steps
            plain = [step for step in steps if len(step.olds) == 1]
            found.update(step.commit for step in plain or steps)
        return tuple(sorted(found, key=self._age, reverse=True))

    def redefinition(self, measurer: Measurer, subject: str, file: WatchedFile) -> str | None:
        """The latest commit to change a subject's definition; a merge only if no other did."""
        steps = sorted(self.since(file), key=lambda step: len(step.olds) > 1)
        for step in steps[: _HURRIED_VERSIONS if self._hurried else None]:
            try:
                old, new = (measurer.version(file.path, blob) for blob in (step.olds[0], step.new))
            except (MissingBlob, OutOfTime):
                return None
            if not old.defines_alike(new, subject):
                return step.commit
        return None


def stale_commits(ws: Workspace, files: Sequence[WatchedFile]) -> tuple[str, ...]:
    return Causes(ws, files).stale_commits(files)
