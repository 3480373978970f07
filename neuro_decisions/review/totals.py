"""How many decisions there are, of each status."""

from collections import Counter
from typing import NamedTuple

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import STATUSES
from neuro_decisions.status.lookup import statuses
from neuro_decisions.store.index.records import all_ids

_BATCH = 500


class Totals(NamedTuple):
    total: int
    new: int  # since the index was last caught up
    statuses: dict[str, int]

    def to_json(self) -> dict[str, object]:
        counts = {status.lower(): number for status, number in self.statuses.items()}
        return {"total": self.total, "new": self.new, **counts}


def totals(ws: Workspace) -> Totals:
    ids = all_ids(ws.index)
    counts: Counter[str] = Counter()
    for start in range(0, len(ids), _BATCH):
        counts.update(statuses(ws, ids[start : start + _BATCH]))
    new = len(ws.moved.new_decisions) if ws.moved else 0
    return Totals(len(ids), new, {status: counts[status] for status in STATUSES})


def count_decisions(ws: Workspace) -> int:
    return len(all_ids(ws.index))
