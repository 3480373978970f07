"""Where the work stands: what is open in the journal, and what waits for a person."""

from datetime import UTC, datetime
from typing import NamedTuple

from neuro_decisions.drift.grading import grade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.model.decision import PROPOSED, STALE, Decision
from neuro_decisions.model.journal import ABANDONED, ACTIVE, COMPLETED, Entry
from neuro_decisions.search.query import query

RECENT_DAYS = 7
_MOST_AT_EACH_END = 3


class Pulse(NamedTuple):
    active_goals: int
    recent_decisions: int
    pending_actions: int
    completed_outcomes: int
    stale_decisions: int
    proposed_decisions: int
    goals: list[Entry]
    actions: list[Entry]
    most_confident: list[Entry]
    least_confident: list[Entry]
    stale: list[Decision]
    proposed: list[Decision]

    def to_json(self) -> dict[str, object]:
        return {
            name: [item.to_json() for item in value] if isinstance(value, list) else value
            for name, value in self._asdict().items()
        }


def standing_decisions(entries: list[Entry]) -> list[Entry]:
    return [e for e in entries if e.node_type == "decision" and e.status != ABANDONED]


def pulse(ws: Workspace, *, limit: int = 10, days: int = RECENT_DAYS) -> Pulse:
    """The counts are of everything. Each list holds at most `limit`, the newest first."""
    entries = logbook.find(ws)

    def having(node_type: str, status: str) -> list[Entry]:
        return [e for e in entries if (e.node_type, e.status) == (node_type, status)]

    goals, actions = having("goal", ACTIVE), having("action", ACTIVE)
    decisions, now = standing_decisions(entries), datetime.now(UTC)
    rated = [entry for entry in decisions if entry.confidence is not None]
    # No decision is at both ends, unless it is the only one.
    ends = min(max(len(rated) // 2, 1), _MOST_AT_EACH_END, limit)
    by_confidence = sorted(rated, key=lambda entry: -(entry.confidence or 0))
    waiting = query(ws, statuses=(STALE, PROPOSED))
    stale = [decision for decision in waiting if decision.status == STALE]
    proposed = [decision for decision in waiting if decision.status == PROPOSED]
    return Pulse(
        active_goals=len(goals),
        recent_decisions=sum((now - datetime.fromisoformat(e.date)).days < days for e in decisions),
        pending_actions=len(actions),
        completed_outcomes=len(having("outcome", COMPLETED)),
        stale_decisions=len(stale),
        proposed_decisions=len(proposed),
        goals=goals[:limit],
        actions=actions[:limit],
        most_confident=by_confidence[:ends],
        least_confident=by_confidence[::-1][:ends],
        stale=grade(ws, stale[:limit], progress=ws.progress, deadline=ws.deadline),
        proposed=proposed[:limit],
    )
