"""A decision's status history: what was said of it, by whom and when."""

from typing import NamedTuple

from neuro_decisions.git.history import signatures
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import rulings
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS, SUPERSEDES
from neuro_decisions.status.sightings import arrivals
from neuro_decisions.status.standing import UNREMARKED, standings
from neuro_decisions.store.index.anchors import recorded_in

DECIDED = "decided"
_NAMES = {
    rulings.INVALIDATE: "invalidated",
    INVALIDATES: "invalidated",
    rulings.RESTORE: "restored",
    REAFFIRMS: "reaffirmed",
    SUPERSEDES: "superseded",
}


class Moment(NamedTuple):
    # decided, reverted, invalidated, restored, reaffirmed, superseded, deprecated or proposed
    event: str
    text: str  # a clause for people, which may hold untrusted words
    date: str | None = None
    author: str | None = None
    commit: str | None = None
    path: str | None = None  # the decision file that says it
    reason: str | None = None
    local: bool = False  # a verdict of this clone

    def to_json(self) -> dict[str, object]:
        return self._asdict()


def _name(kind: str) -> str:
    return _NAMES.get(kind, kind.lower())


def describe(event: rulings.Ruling) -> str:
    """`superseded by 91be02aa7c10 in commit 5c1e0d7`."""
    commit = event.brought_by if event.kind == rulings.REVERTED else event.commit
    place = f"commit {commit[:7]}" if commit else event.path or "this clone"
    if event.kind == SUPERSEDES and event.text:
        return f"superseded by {event.text} in {place}"
    return f"{_name(event.kind)} in {place}{f': {event.text}' if event.text else ''}"


def history(ws: Workspace, decision: Decision) -> list[Moment]:
    """The oldest first. Verdicts stand in the order that decides the status, whatever the dates."""
    standing = standings(ws, [decision.id]).get(decision.id, UNREMARKED)
    carriers = {*decision.carriers, *(commit for commit, _ in standing.reverted)}
    signed = signatures(ws.repo, [*carriers, *(e.commit for e in standing.events if e.commit)])

    def moment_of(event: rulings.Ruling) -> Moment:
        date, author = signed.get(event.commit or "", (None, None))
        reason = event.text if event.kind != SUPERSEDES and event.text else None
        name = _name(event.kind)
        return Moment(name, describe(event), date, author, event.commit, event.path, reason)

    def decided(commit: str) -> Moment:
        moment = moment_of(rulings.Ruling(DECIDED, commit))
        later = ", ".join(one[:7] for one in recorded_in(ws.index, decision.id, commit))
        return moment._replace(text=f"{moment.text}, recorded in {later}") if later else moment

    moments = [decided(commit) for commit in ws.graph.newest_first(carriers)[::-1]]
    if decision.path:
        written = moment_of(rulings.Ruling(DECIDED, path=decision.path))
        moments.append(written._replace(date=decision.date, author=decision.author))
    waiting = list(standing.events)
    for verdict in standing.verdicts:
        later = arrivals(ws, waiting, verdict.seen)
        moments += [moment_of(event) for event in reversed(waiting) if event not in later]
        waiting = later
        own = moment_of(rulings.Ruling(verdict.kind, text=verdict.reason))
        moments.append(own._replace(date=verdict.date, author=verdict.author or None, local=True))
    return moments + [moment_of(event) for event in reversed(waiting)]
