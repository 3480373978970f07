"""What waits for a person, narrowed by the filters in a review page's address."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.filters import chosen
from neuro_decisions.dashboard.places import from_the_top
from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.review.queue import Wanted, drift_of, own, since_typed, worst_first
from neuro_decisions.status.suggestions import suggested

FILTERS = ("path", "author", "since", "drift", "mine")


def asked_in(parameters: Mapping[str, str]) -> dict[str, str]:
    return {name: typed for name in FILTERS if (typed := parameters.get(name, "").strip())}


def _wanted(asked: Mapping[str, str]) -> Wanted:
    path, author, since = (asked.get(name, "") for name in ("path", "author", "since"))
    return Wanted((), [from_the_top(path)], author, since_typed(since))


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
        self._mine: dict[tuple[str, str, tuple[WatchedFile, ...]], bool] = {}

    def _own(self, ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
        keyed = {(d.id, d.status, d.watched): d for d in decisions}
        if new := {key: d for key, d in keyed.items() if key not in self._mine}:
            mine = {decision.id for decision in own(ws, [*new.values()])}
            self._mine |= {key: d.id in mine for key, d in new.items()}
        return [d for key, d in keyed.items() if self._mine[key]]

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
                passing(worst_first(d for d in board.decisions.values() if d.id in suggestions)),
                suggestions,
                passing(board.among(unshared)),
            )
        except DecisionsError as error:
            return Waiting(asked, problem=str(error))
