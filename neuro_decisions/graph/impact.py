"""What revisiting a decision would touch, from exact edges only and each with its citation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from neuro_decisions.git.history import messages
from neuro_decisions.graph import implementation, traversal
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.graph.tied_tests import tests_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import citations
from neuro_decisions.model.decision import Decision, cite, title_of
from neuro_decisions.model.links import Edge
from neuro_decisions.status import lookup

MOST_TESTS = 10
# The decision at the far end leans on the one at the near end.
_DOWNSTREAM = {
    "constrains": "constrained by",
    "motivates": "motivated by",
    "affects": "affected by",
}
_UPSTREAM = {"implements": "implements", "derives_from": "derives from", "overrides": "overrides"}
SECTIONS = {
    "commits": ("Commits", "commit"),
    "pull_requests": ("Pull requests", "pull_request"),
    "files": ("Files", "path"),
    "tests": ("Tests", "path"),
    "tickets": ("Tickets", "ticket"),
    "components": ("Components", "name"),
    "areas": ("Areas", "glob"),
    "decisions": ("Decisions", "id"),
}


Near = Callable[[set[str]], Sequence[Edge]]  # the links from and to some decisions


class Reach(NamedTuple):
    name: str
    citation: str
    note: str = ""  # for people
    more: tuple[tuple[str, object], ...] = ()  # for scripts

    def to_json(self, key: str) -> dict[str, object]:
        return {key: self.name, **dict(self.more), "citation": self.citation}


class OnForge(NamedTuple):
    """The open work that bears on a decision."""

    issues: list[Reach]
    pull_requests: list[Reach]
    cut_short: list[str]  # what was left unread

    def to_json(self) -> dict[str, object]:
        return {
            "issues": [found.to_json("issue") for found in self.issues],
            "pull_requests": [found.to_json("pull_request") for found in self.pull_requests],
            "cut_short": self.cut_short,
        }


class Impact(NamedTuple):
    decision: Decision
    depth: int
    findings: dict[str, dict[str, Reach]]  # by section, then by name
    truncated: bool  # more decisions lie beyond `depth`
    more_tests: int  # less surely tied than those given
    words: str | None = None  # those that chose the decision, unless an id did
    forge: OnForge | None = None  # if it was asked
    conflicts: Sequence[Conflict] | None = None  # with other repositories, from a hub

    def to_json(self) -> dict[str, object]:
        sections = {
            section: [found.to_json(key) for found in self.findings[section].values()]
            for section, (_, key) in SECTIONS.items()
        }
        bounds = {"depth": self.depth, "truncated": self.truncated, "more_tests": self.more_tests}
        asked: dict[str, object] = {"forge": self.forge.to_json()} if self.forge else {}
        if self.conflicts is not None:
            asked["conflicts"] = [conflict.to_json() for conflict in self.conflicts]
        return {
            "decision": self.decision.to_json(),
            "words": self.words,
            **sections,
            **bounds,
            **asked,
        }


def _dependants(near: Near, root: str, depth: int) -> Iterator[tuple[int, str, str, Edge]]:
    """How far off each is, its id, how it leans on a nearer one, and the edge that says so."""
    seen, latest = {root}, {root}
    for distance in range(1, depth + 1):
        nearer, latest = latest, set()
        for edge in near(nearer):
            if edge.type in _DOWNSTREAM and edge.source in nearer:
                far, how = edge.target, f"{_DOWNSTREAM[edge.type]} {edge.source}"
            elif edge.type in _UPSTREAM and edge.target in nearer:
                far, how = edge.source or root, f"{_UPSTREAM[edge.type]} {edge.target}"
            else:
                continue
            if edge.resolved and far not in seen:
                seen.add(far)
                latest.add(far)
                yield distance, far, how, edge
        if not latest:
            return


def _from_commits(ws: Workspace, commits: dict[str, str]) -> Iterator[tuple[str, Reach]]:
    merges = {commit: implementation.merges_of(ws, commit) for commit in commits}
    said = messages(ws.repo, [*commits, *(m for each in merges.values() for m in each)])
    files = implementation.changed_files(ws, list(commits))
    for commit, why in commits.items():
        subject, cited = said[commit].partition("\n")[0].strip(), cite(commit, None)
        yield "commits", Reach(commit, why, subject, (("subject", subject),))
        landed = next(
            (c for c in (commit, *merges[commit]) if citations.pull_requests(said[c])), ""
        )
        for name in citations.pull_requests(said[landed]) if landed else ():
            how = cited if landed == commit else f"{cite(landed, None)} merged {commit[:7]}"
            yield "pull_requests", Reach(name, how, more=(("number", int(name[1:])),))
        yield from (("tickets", Reach(name, cited)) for name in citations.tickets(said[commit]))
        for path in files[commit]:
            gone = ws.tree.blob(path) is None
            note = "(no longer here)" if gone else ""
            yield "files", Reach(path, cited, note, (("exists", not gone),))


def _tests(ws: Workspace, files: dict[str, Reach]) -> Iterator[Reach]:
    for test, beside, commit in tests_of(ws, list(files)):
        how = f"changed with {beside} in {cite(commit, None)}"
        yield Reach(test, how, more=(("exists", True),)) if beside else files[test]


def from_edges(decision: Decision, edges: Sequence[Edge]) -> Iterator[tuple[str, Reach]]:
    yield from (("areas", Reach(glob, cite(None, decision.path))) for glob in decision.areas)
    for edge in edges:
        if edge.type == "affects":
            yield "components", Reach(edge.target, edge.citation)
        elif edge.type in ("implements", "motivates", "derives_from"):
            for name in citations.tickets(edge.target):
                yield "tickets", Reach(name, edge.citation)


def dependants(
    near: Near, load: Callable[[list[str]], list[Decision]], root: str, depth: int
) -> tuple[list[tuple[str, Reach]], bool]:
    """The decisions that lean on `root`, and whether more lie beyond `depth`."""
    reached = list(_dependants(near, root, depth + 1))
    within = {
        far: (distance, how, edge) for distance, far, how, edge in reached if distance <= depth
    }
    found = []
    for other in load([*within]):
        (distance, how, edge), title = within[other.reference], title_of(other)
        more = {"title": title, "status": other.status, "link": edge.type, "depth": distance}
        if other.repository:
            more |= {"id": other.id, "repository": other.repository}
        note, cited = f"{other.status}  {title}", f"{how}, in {edge.citation}"
        found.append(("decisions", Reach(other.reference, cited, note, tuple(more.items()))))
    return found, len(reached) > len(within)


def by_section(found: Iterable[tuple[str, Reach]]) -> dict[str, dict[str, Reach]]:
    findings: dict[str, dict[str, Reach]] = {section: {} for section in SECTIONS}
    for section, finding in found:
        findings[section].setdefault(finding.name, finding)
    return findings


def impact(ws: Workspace, reference: str, *, depth: int = 3, tests: int = MOST_TESTS) -> Impact:
    decision = lookup.get(ws, reference)
    commits = dict.fromkeys(decision.carriers, "states the decision")
    for commit in ws.graph.newest_first(traversal.implementing_commits(ws, decision.id)):
        commits.setdefault(commit, f"Implements: {decision.id}")
    stated = [
        edge
        for edge in traversal.edges_stated_by(ws, decision.id, commits)
        if not edge.resolved
        and (edge.source == decision.id or edge.commit not in decision.carriers)
    ]
    found = [*from_edges(decision, stated), *_from_commits(ws, commits)]

    leaning, truncated = dependants(
        lambda ids: traversal.edges_near(ws, ids), partial(lookup.load, ws), decision.id, depth
    )
    findings = by_section([*found, *leaning])
    tied = list(_tests(ws, findings["files"]))
    findings["tests"] = {test.name: test for test in tied[:tests]}
    return Impact(decision, depth, findings, truncated, len(tied[tests:]))
