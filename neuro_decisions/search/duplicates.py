"""Finding the decisions that already say what a new one would."""

from collections.abc import Collection

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import similarity
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.status import lookup
from neuro_decisions.store.index.fulltext import worded_alike
from neuro_decisions.store.index.records import read_records


def near_duplicates(
    ws: Workspace, rationale: str, *, statuses: Collection[str] = IN_FORCE
) -> list[Decision]:
    """The closest first. One with the very same words is among them."""
    readings = similarity.readings(rationale)
    ids = {decision for reading in readings for decision in worded_alike(ws.index, reading)}
    scores = {
        decision: similarity.closeness(rationale, said[0][1].rationale)
        for decision, said in read_records(ws.index, ids).items()
    }
    near = [decision for decision in scores if scores[decision] >= similarity.NEAR_DUPLICATE]
    found = (decision for decision in lookup.load(ws, near) if decision.status in statuses)
    return sorted(found, key=lambda decision: (-scores[decision.id], decision.id))
