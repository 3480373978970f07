"""The ids and subjects that begin with what has been typed."""

import re
from collections.abc import Callable

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.status.lookup import load
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.records import adr_numbers, ids_starting, subjects_starting

MOST_IDS = 100
_MOST_LOADED = 1000


def decisions(
    ws: Workspace, prefix: str, wanted: Callable[[Decision], bool], *, files_only: bool = False
) -> list[Decision]:
    """The newest first, and only so many: another character typed brings the rest."""
    ids = ids_starting(ws.index, prefix, _MOST_LOADED, files_only=files_only)
    found: list[Decision] = []
    for start in range(0, len(ids), MOST_IDS):
        found += filter(wanted, load(ws, ids[start : start + MOST_IDS]))
        if len(found) >= MOST_IDS:
            break
    return found[:MOST_IDS]


def numbers(ws: Workspace) -> dict[str, str]:
    """For each decision file whose number no other has, its name as `ADR-7`."""
    return adr_numbers(ws.index)


def subjects(ws: Workspace, prefix: str) -> list[str]:
    """Those of decisions in force, without their parameters."""
    rows = subjects_starting(ws.index, prefix)
    holding = in_force(ws, {decision for decision, _ in rows})
    return sorted({re.sub(r"(?<=\w)\(.*", "", name) for one, name in rows if one in holding})
