"""Which STALE decisions wait for a verdict, and in what order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.drift.grading import grade
from neuro_decisions.drift.judge import severity
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.authors import aliases_of_authors, own_aliases
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, IN_FORCE, STALE, Decision
from neuro_decisions.review.evidence import with_commits
from neuro_decisions.review.guard_states import all_hold
from neuro_decisions.search.query import Filters, admitted
from neuro_decisions.search.since import read_moment
from neuro_decisions.status.suggestions import suggested
from neuro_decisions.store.index.records import all_ids

UNGRADED = "ungraded"
GUARDED = "whose guards hold"


class Wanted(NamedTuple):
    """A decision must pass all that is given. A path, author or date means what it does to
    `query`."""

    drifts: Collection[str] = ()
    paths: Sequence[str] = ()  # any one will do
    author: str | None = None
    since: datetime | None = None
    mine: bool = False  # the user wrote it, or a commit that made it STALE
    suggested: bool = False  # a verdict on it was suggested; then it need not be STALE

    def admits(self, decision: Decision) -> bool:
        """As far as the decision itself tells, with no grade and no history."""
        each = (Filters(path or None, self.author, self.since) for path in self.paths or [""])
        return any(filters.admit(decision) for filters in each)


EVERYTHING = Wanted()


def since_typed(text: str) -> datetime | None:
    try:
        return read_moment(text, datetime.now().astimezone()) if text else None
    except ValueError:
        raise DecisionsError(
            "`since` is not a date such as 2026-03-01, yesterday or '2 weeks ago'"
        ) from None


def drift_of(decision: Decision) -> str | None:
    """Its grade, or `ungraded`, if it is STALE."""
    return (decision.stale.drift or UNGRADED) if decision.stale else None


def _severity(decision: Decision) -> int:
    """One whose guards all hold has been checked where its author cared most, so it comes last."""
    drift = severity(decision.stale.drift if decision.stale else None)
    return drift if all_hold(decision) else severity(DIRECT) + 1 + drift


def tier_of(decision: Decision) -> str | None:
    """The part of the queue that it is in: its drift, or GUARDED."""
    return GUARDED if all_hold(decision) else drift_of(decision)


def tiers(decisions: Iterable[Decision]) -> dict[str, int]:
    """How many are in each, in the queue's order."""
    return dict(Counter(filter(None, map(tier_of, worst_first(decisions)))))


def tally(decisions: Iterable[Decision]) -> dict[str, int]:
    """How many are STALE with each drift, or `ungraded`, the worst first."""
    return dict(Counter(filter(None, map(drift_of, worst_first(decisions)))))


def own(ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
    """Those that the user wrote, or made STALE."""
    me = own_aliases(ws.repo)
    behind = {
        d.id: {*d.carriers, *(f.commit for f in d.watched), *((d.stale and d.stale.commits) or ())}
        for d in with_commits(ws, decisions)
    }
    authors = aliases_of_authors(ws.repo, sorted(set().union(*behind.values())))
    mine = {commit for commit, aliases in authors.items() if aliases & me}
    return [d for d in decisions if behind[d.id] & mine or (d.author or "").casefold() in me]


def _selected(ws: Workspace, decisions: Iterable[Decision], wanted: Wanted) -> list[Decision]:
    """Those that wait and pass, whatever their drift, in their order. It grades nothing."""
    waiting = suggested(ws) if wanted.suggested else None
    passing = [
        each
        for each in decisions
        if (each.stale if waiting is None else each.id in waiting) and wanted.admits(each)
    ]
    return own(ws, passing) if wanted.mine else passing


def worst_first(decisions: Iterable[Decision], drifts: Collection[str] = ()) -> list[Decision]:
    """Those of them that have one of `drifts`, if any is named. Equals keep their order."""
    passing = (each for each in decisions if not drifts or drift_of(each) in drifts)
    return sorted(passing, key=_severity, reverse=True)


def to_review(
    ws: Workspace, wanted: Wanted = EVERYTHING, among: Sequence[str] | None = None
) -> list[Decision]:
    """The worst first, then the newest. What `ws` has no time to grade has no drift."""
    ids = all_ids(ws.index) if among is None else among
    stale = _selected(ws, admitted(ws, ids, IN_FORCE if wanted.suggested else [STALE]), wanted)
    graded = grade(ws, stale, progress=ws.progress, deadline=ws.deadline, blame=False)
    return worst_first(graded, wanted.drifts)


def place(decision: Decision) -> str:
    """Where it stands in the queue. Unlike a count, this holds while verdicts shorten the queue."""
    return f"{_severity(decision)}-{decision.id}"


def after(ws: Workspace, queue: Sequence[Decision], last: str) -> list[Decision]:
    """What follows a `place` in a queue that `to_review` gave."""
    rank, _, named = last.partition("-")
    order = {one: number for number, one in enumerate(all_ids(ws.index))}
    if not re.fullmatch(r"[0-9]", rank) or named not in order:
        raise DecisionsError(f"{last} is no place in this queue; start again from its top")
    mark = -int(rank), order[named]
    return [each for each in queue if (-_severity(each), order[each.id]) > mark]
