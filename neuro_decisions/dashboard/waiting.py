"""What waits for a person, narrowed by the filters in a review page's address."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.dashboard.board import Board, drift_of
from neuro_decisions.dashboard.filters import chosen
from neuro_decisions.dashboard.places import from_the_top
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.authors import own_aliases
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.review.queue import Wanted, selected, worst_first
from neuro_decisions.search.since import read_moment
from neuro_decisions.status.suggestions import suggested

FILTERS = ("path", "author", "since", "drift", "mine")


def asked_in(parameters: Mapping[str, str]) -> dict[str, str]:
    return {name: typed for name in FILTERS if (typed := parameters.get(name, "").strip())}


def _wanted(asked: Mapping[str, str]) -> Wanted:
    try:
        since = (
            read_moment(asked["since"], datetime.now().astimezone()) if "since" in asked else None
        )
    except ValueError:
        raise DecisionsError("since takes 2026-03-01, yesterday or 2 weeks ago") from None
    return Wanted((), [from_the_top(asked.get("path", ""))], asked.get("author"), since)


class Waiting(NamedTuple):
    asked: Mapping[str, str]
    stale: Sequence[Decision] = ()  # the worst first
    proposed: Sequence[Decision] = ()
    suggested: Sequence[Decision] = ()
    suggestions: Mapping[str, Suggestion] = {}
    unshared: Sequence[Decision] = ()
    problem: str = ""  # with the filters


class Sieve:
    """It remembers whose each decision is: that takes a walk of history, and pages refresh."""

    def __init__(self) -> None:
        self._mine: dict[tuple[str, tuple[WatchedFile, ...]], bool] = {}

    def _own(self, ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
        if new := [d for d in decisions if d.stale and (d.id, d.watched) not in self._mine]:
            own = {decision.id for decision in selected(ws, new, Wanted(mine=True))}
            self._mine |= {(d.id, d.watched): d.id in own for d in new}
        me = own_aliases(ws.repo)
        return [
            d
            for d in decisions
            if (self._mine[d.id, d.watched] if d.stale else (d.author or "").casefold() in me)
        ]

    def waiting(
        self, ws: Workspace, board: Board, asked: Mapping[str, str], unshared: Sequence[str] = ()
    ) -> Waiting:
        def passing(decisions: Sequence[Decision]) -> Sequence[Decision]:
            if not (asked and decisions):
                return decisions
            wanted, drift = _wanted(asked), chosen("drift", asked.get("drift", ""))
            found = [d for d in decisions if drift in ("", drift_of(d)) and wanted.admits(d)]
            return self._own(ws, found) if "mine" in asked else found

        suggestions = suggested(ws)
        try:
            return Waiting(
                asked,
                passing(board.queue),
                passing(board.proposed),
                passing(worst_first(board.among(suggestions))),
                suggestions,
                passing(board.among(unshared)),
            )
        except DecisionsError as error:
            return Waiting(asked, problem=str(error))
