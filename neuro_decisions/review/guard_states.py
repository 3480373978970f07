"""Each guard of a decision: whether it holds, where it does not, and who broke it."""

from typing import NamedTuple

from neuro_decisions.git.blame import sources
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.history import latest_touching
from neuro_decisions.guards.matching import lines_in
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import FORBID, IN_FORCE, Breach, Decision, Guard
from neuro_decisions.trailers.guard_lines import write_guard

HOLDS, BROKEN = "holds", "broken"

_MOST_BLAMED = 5  # files
_MOST_VERSIONS = 20


class GuardState(NamedTuple):
    guard: Guard
    state: str  # empty where its decision is not in force, and so it is not checked
    breaches: list[Breach]

    @property
    def written(self) -> str:
        return f"{self.guard.kind.capitalize()}: {write_guard(self.guard)}"


def broken_in(decision: Decision) -> tuple[Breach, ...]:
    return decision.stale.broken if decision.stale else ()


def all_hold(decision: Decision) -> bool:
    """Whether it has guards, and none is broken."""
    return bool(decision.guards) and not broken_in(decision)


def guard_states(decision: Decision) -> list[GuardState]:
    """The broken ones first."""
    states = []
    for guard in decision.guards:
        breaches = [breach for breach in broken_in(decision) if breach.guard == guard]
        unbroken = HOLDS if decision.status in IN_FORCE else ""
        states.append(GuardState(guard, BROKEN if breaches else unbroken, breaches))
    return sorted(states, key=lambda each: not each.breaches)


def place_of(breach: Breach) -> str:
    if breach.path is None:
        return "no file has it"
    return f"{breach.path}:{breach.line}" if breach.line else f"{breach.path} lacks it"


def _remover(ws: Workspace, path: str, pattern: str) -> str | None:
    """The latest commit to a file before which it had the pattern."""
    with Blobs(ws.repo) as blobs:
        for commit in latest_touching(ws.repo, [path], _MOST_VERSIONS):
            blob = blobs.blob_at(f"{commit}^", path)
            if blob and lines_in(path, blobs.read(blob) or b"", pattern):
                return commit
    return None


def breakers(ws: Workspace, decision: Decision) -> list[str]:
    """The commits since the decision that broke its guards, the newest first."""
    forbidden: dict[str, list[tuple[int, int]]] = {}
    found: set[str | None] = set()
    for guard, path, line, _ in broken_in(decision):
        if guard.kind == FORBID and path and line:
            forbidden.setdefault(path, []).append((line, line))
        elif path:
            found.add(_remover(ws, path, guard.pattern))
    for path, spans in list(forbidden.items())[:_MOST_BLAMED]:
        found.update(commit for commit, _ in sources(ws.repo, path, spans, moves=False))
    since = decision.commit
    return ws.graph.newest_first(
        c for c in found if c and (c == since or not (since and ws.graph.is_ancestor(c, since)))
    )
