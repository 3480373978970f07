"""What carried a decision out: the merges of its commits, and the files that they changed."""

from bisect import bisect_left
from collections.abc import Sequence

from neuro_decisions.git import diffs
from neuro_decisions.index.workspace import Workspace


def merges_of(ws: Workspace, commit: str) -> list[str]:
    """The merges that brought a commit to HEAD, the first of them first."""

    def reaches(tip: str) -> bool:
        return tip == commit or ws.graph.is_ancestor(commit, tip)

    merges, tip, floor = [], ws.repo.head, ws.graph[commit].level
    while tip:
        line = [ws.graph[tip]]
        while line[-1].parents and ws.graph[line[-1].parents[0]].level >= floor:
            line.append(ws.graph[line[-1].parents[0]])
        if line[-1].hash == commit:
            break
        line.reverse()
        # It mostly arrives soon after it was made, and the test costs more with distance.
        bound = 1
        while bound < len(line) and not reaches(line[bound - 1].hash):
            bound *= 2
        merge = line[bisect_left(line[:bound], True, key=lambda step: reaches(step.hash))]
        merges.append(merge.hash)
        tip = next(filter(reaches, merge.parents[1:]), None)
    return merges[::-1]


def changed_files(ws: Workspace, commits: Sequence[str]) -> dict[str, list[str]]:
    """Under their present names, where those are known."""
    # A shallow clone's first commit would seem to add every file.
    cut_off = set(ws.repo.shallow_boundary())
    pairs = [(c, next(iter(ws.graph[c].parents), None)) for c in commits if c not in cut_off]
    changes = diffs.commit_changes(ws.repo, pairs)
    ws.tree.prefetch(change.path for changed in changes.values() for change in changed)
    return {c: [ws.tree.trail(change.path)[-1] for change in changes.get(c, ())] for c in commits}
