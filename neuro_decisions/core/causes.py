"""The commits that changed a decision's files after it was made."""

from __future__ import annotations

from neuro_decisions.core.measuring import MissingBlob
from neuro_decisions.git import history
from neuro_decisions.rules.tuples import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from neuro_decisions.core.measuring import Measurer
    from neuro_decisions.core.workspace import Workspace
    from neuro_decisions.rules.model import WatchedFile

_HURRIED_COMMITS = 200
_HURRIED_VERSIONS = 5
_MOST_PATHSPECS = 200


class Step(NamedTuple):
    """One commit's change to one file, under whichever of its names."""

    commit: str
    old: str | None
    new: str | None


def _steps(
    ws: Workspace, trails: Sequence[Sequence[str]], hidden: Iterable[str]
) -> list[list[Step]]:
    """For each file, given as its names, the changes to it that `hidden` lack, the newest first."""
    names = sorted({name for trail in trails for name in trail})
    paths = ["--", *(names if len(names) <= _MOST_PATHSPECS else ())]
    span = [str(ws.repo.head), *(f"^{commit}" for commit in hidden)]
    listed = ws.repo.read("rev-list", *span, *paths).decode().split()
    commits = sorted((ws.graph[c] for c in listed), key=lambda c: (c.level, c.hash), reverse=True)
    # Against its first parent a merge seems to make all the changes that it only brought in.
    pairs = [(commit.hash, parent) for commit in commits for parent in commit.parents[:1]]
    changes = history.commit_changes(ws.repo, pairs, ("--no-renames", *paths))
    owners: dict[str, list[int]] = {}
    for number, trail in enumerate(trails):
        for name in trail:
            owners.setdefault(name, []).append(number)
    found: list[list[Step]] = [[] for _ in trails]
    for commit, _ in pairs:
        steps: dict[int, Step] = {}
        for change in changes.get(commit, ()):
            for number in owners.get(change.path, ()):
                step = steps.get(number, Step(commit, None, None))
                steps[number] = Step(commit, step.old or change.old, step.new or change.new)
        for number, step in steps.items():
            if step.old != step.new:
                found[number].append(step)
    return found


def _is_a_merge(ws: Workspace, step: Step) -> bool:
    return len(ws.graph[step.commit].parents) > 1


def stale_commits(ws: Workspace, files: Sequence[WatchedFile]) -> tuple[str, ...]:
    """The commits that took these files from their baselines, the newest first."""
    changed = [file for file in files if file.changed]
    found: set[str] = set()
    for since in {file.commit for file in changed}:
        group = [file for file in changed if file.commit == since]
        trails = [ws.tree.trail(file.origin) for file in group]
        for file, steps in zip(group, _steps(ws, trails, [since]), strict=True):
            settled = next((step.commit for step in steps if step.new == file.accepted), None)
            later = [
                step
                for step in steps
                if not settled
                or (step.commit != settled and not ws.graph.is_ancestor(step.commit, settled))
            ] or steps
            plain = [step for step in later if not _is_a_merge(ws, step)]
            found.update(step.commit for step in plain or later)
    return tuple(sorted(found, key=lambda commit: (ws.graph[commit].level, commit), reverse=True))


def redefining_commit(
    ws: Workspace, measurer: Measurer, subject: str, file: WatchedFile, *, hurried: bool
) -> str | None:
    """The latest commit to change a subject's definition. In a hurry, only if that was lately."""
    hidden = [file.commit]
    if hurried:
        commit = ws.graph[str(ws.repo.head)]
        for _ in range(_HURRIED_COMMITS):
            if not commit.parents or commit.hash == file.commit:
                break
            commit = ws.graph[commit.parents[0]]
        hidden.append(commit.hash)
    (steps,) = _steps(ws, [ws.tree.trail(file.origin)], hidden)
    steps.sort(key=lambda step: _is_a_merge(ws, step))

    def definition(blob: str | None) -> list[str]:
        version = measurer.version(file.path, blob)
        return version.fingerprints(version.defining(subject))

    for step in steps[: _HURRIED_VERSIONS if hurried else None]:
        try:
            if definition(step.old) != definition(step.new):
                return step.commit
        except MissingBlob:
            return None
    return None
