"""Each guard of a decision: whether it holds, where it does not, and who broke it."""

from typing import NamedTuple

from neuro_decisions.git.blame import sources
from neuro_decisions.git.history import latest_touching
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Breach, Decision, Guard
from neuro_decisions.trailers.guard_lines import write_guard

HOLDS, BROKEN = "holds", "broken"

_MOST_BLAMED = 5  # files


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


def breakers(ws: Workspace, decision: Decision) -> list[str]:
    """The commits since the decision that wrote the offending lines, the newest first.

    Where there is no line to point at, it is the last to change the file.
    """
    lines: dict[str, list[tuple[int, int]]] = {}
    for _, path, line, _ in broken_in(decision):
        if path:
            lines.setdefault(path, []).extend([(line, line)] if line else [])
    found: set[str] = set()
    for path, spans in list(lines.items())[:_MOST_BLAMED]:
        if spans:
            found.update(commit for commit, _ in sources(ws.repo, path, spans, moves=False))
        else:
            found.update(latest_touching(ws.repo, [path], 1))
    since = decision.commit
    later = (c for c in found if c == since or not (since and ws.graph.is_ancestor(c, since)))
    return ws.graph.newest_first(later)
