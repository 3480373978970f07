"""The decisions that a change undoes, surely enough to stop an agent. Each is judged by this alone.

An objection is a decision whose `stale` says what the change does to it.
"""

from collections.abc import Collection

from neuro_decisions.agents.gate.outcomes import Edits
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, Decision
from neuro_decisions.review.guard_breaks import broken_by
from neuro_decisions.review.pending import Pending


def breaks_a_guard(objection: Decision) -> bool:
    return bool(objection.stale and objection.stale.broken)


def guard_objections(ws: Workspace, edits: Edits) -> list[Decision]:
    return broken_by(ws, Pending.of_edits(ws.repo, edits))


def objections(ws: Workspace, edits: Edits, commits: Collection[str] = ()) -> list[Decision]:
    """The surest first. What `commits` state was written with the change in view."""
    from neuro_decisions.review.check import check

    return [
        touch.decision._replace(stale=touch.change)
        for touch in check(ws, Pending.of_edits(ws.repo, edits))
        if touch.change.broken
        or (touch.change.drift == DIRECT and touch.decision.commit not in commits)
    ]
