"""The links between decisions, and the walks that are safe among them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.model.decision import Decision, cite, title_of

SUPERSEDED_BY = "superseded_by"


class Edge(NamedTuple):
    source: str | None  # None for a trailer in a commit that states no decision
    type: str
    target: str  # an id when `resolved`, and otherwise as written
    resolved: bool
    commit: str | None = None  # where it is stated: a commit, or a decision file
    path: str | None = None
    ambiguous: bool = False
    foreign: Decision | None = None  # what `target` names in another repository

    @property
    def citation(self) -> str:
        return cite(self.commit, self.path)

    def to_json(self) -> dict[str, object]:
        return {
            "from": self.source,
            "type": self.type,
            "to": self.target,
            "resolved": self.resolved or bool(self.foreign),
            "commit": self.commit,
            "path": self.path,
        }


class Graph(NamedTuple):
    decisions: Sequence[Decision]
    edges: Sequence[Edge]

    def to_json(self) -> dict[str, object]:
        foreign = dict.fromkeys(edge.foreign for edge in self.edges if edge.foreign)
        nodes = [
            {"id": d.reference, "title": title_of(d), "status": d.status, "source": d.source}
            for d in (*self.decisions, *foreign)
        ]
        return {"nodes": nodes, "edges": [edge.to_json() for edge in self.edges]}


def ends(edges: Iterable[Edge]) -> list[str]:
    """The decisions that these edges join."""
    pairs = ((edge.source, edge.resolved and edge.target) for edge in edges)
    return list(dict.fromkeys(end for pair in pairs for end in pair if end))


def cycles(edges: Sequence[Edge]) -> Iterator[list[Edge]]:
    """The edges within each set of decisions that all lead to one another."""
    onward: dict[str, list[str]] = {}
    back: dict[str, list[str]] = {}
    for edge in edges:
        onward.setdefault(edge.source or "", []).append(edge.target)
        back.setdefault(edge.target, []).append(edge.source or "")

    # Kosaraju's two passes, with no recursion: a chain may be thousands long.
    finished, seen = [], set()
    path = [("", iter(sorted(onward)))]
    while path:
        following = next((node for node in path[-1][1] if node not in seen), None)
        if following is None:
            finished.append(path.pop()[0])
        else:
            seen.add(following)
            path.append((following, iter(onward.get(following, ()))))
    group: dict[str, str] = {}
    for leader in reversed(finished[:-1]):
        pending = [leader]
        while pending:
            if (node := pending.pop()) not in group:
                group[node] = leader
                pending += back.get(node, ())

    within: dict[str, list[Edge]] = {}
    for edge in edges:
        if group[edge.source or ""] == group[edge.target]:
            within.setdefault(group[edge.target], []).append(edge)
    yield from within.values()
