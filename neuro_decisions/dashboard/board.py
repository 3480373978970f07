"""Every decision, held in memory for the pages that count and list them."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from neuro_decisions.dashboard.names import Names
from neuro_decisions.model.decision import ACTIVE, DRIFTS, PROPOSED, Decision
from neuro_decisions.review.queue import UNGRADED, drift_of, worst_first
from neuro_decisions.watch.view import View

# What a bar is made of, from its base up.
CONDITIONS = (*reversed(DRIFTS), UNGRADED, "active", "retired")


def condition_of(decision: Decision) -> str:
    """The one word that gives a decision its colour."""
    return drift_of(decision) or ("active" if decision.status == ACTIVE else "retired")


class Board:
    """It never changes, so a request reads it without a lock."""

    def __init__(
        self,
        view: View,
        names: Names,
        decisions: Mapping[str, Decision],
        waiting: Iterable[str] = (),
    ) -> None:
        self.view, self.names = view, names
        self.decisions = decisions  # the view's, with the grades that are known
        self.waiting = dict.fromkeys(waiting)  # the ids yet to be graded, in order

    def with_decisions(self, changed: Iterable[Decision], settled: Iterable[str] = ()) -> "Board":
        done = set(settled)
        decisions = {**self.decisions, **{d.id: d for d in changed if d.id in self.decisions}}
        waiting = (one for one in self.waiting if one not in done)
        return Board(self.view, self.names, decisions, waiting)

    def among(self, ids: Iterable[str]) -> list[Decision]:
        """Those that are here, once each."""
        return [self.decisions[one] for one in dict.fromkeys(ids) if one in self.decisions]

    @cached_property
    def newest_first(self) -> list[Decision]:
        """By the day shown. Within a day, history's own order stands."""
        return sorted(self.decisions.values(), key=lambda d: (d.date or "")[:10], reverse=True)

    @cached_property
    def queue(self) -> list[Decision]:
        """The STALE ones, the worst first."""
        return worst_first(decision for decision in self.decisions.values() if decision.stale)

    @cached_property
    def proposed(self) -> list[Decision]:
        return [decision for decision in self.newest_first if decision.status == PROPOSED]
