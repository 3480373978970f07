"""Committing what was said in this clone alone, as it was said."""

from collections.abc import Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.marks import taking_back
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.status.lookup import load_ungraded, resolve_all
from neuro_decisions.status.moments import describe
from neuro_decisions.status.standing import UNREMARKED, Standing, standings
from neuro_decisions.status.verdicts import GivenVerdicts, as_trailer, commit_verdicts
from neuro_decisions.store.index.records import all_ids


def undone_here(standing: Standing) -> list[Ruling]:
    """The trailers that still count for everyone else, the newest first."""
    return [event for event in standing.for_others if event not in standing.events]


def _own_stands(standing: Standing) -> bool:
    return bool(standing.verdicts) and not standing.arrived


def unshared(ws: Workspace) -> list[str]:
    """The decisions of which this clone knows a verdict or an undo that history does not."""
    ids = all_ids(ws.index)
    remarked = standings(ws, ids)
    return [
        one
        for one in ids
        if one in remarked and (_own_stands(remarked[one]) or undone_here(remarked[one]))
    ]


def _to_say(ws: Workspace, decision: Decision, standing: Standing) -> list[Ruling]:
    said = [taking_back(event) for event in undone_here(standing)]
    if _own_stands(standing):
        said.append(as_trailer(ws, decision, standing.verdicts[-1]))
    if not said:
        since = f"; it was last {describe(standing.arrived[0])}" if standing.arrived else ""
        raise DecisionsError(f"{decision.id} has no local verdict to share{since}")
    return said


def share(ws: Workspace, references: Sequence[str] = ()) -> GivenVerdicts:
    """In one commit; with no references, all that are unshared.

    A `restore` vouches for the code that it accepted then, not for HEAD's.
    """
    ids = resolve_all(ws, references) or unshared(ws)
    if not ids:
        return GivenVerdicts({}, None)
    remarked = standings(ws, ids)
    said = [
        (decision, event)
        for decision in load_ungraded(ws, ids, ws.tree)
        for event in _to_say(ws, decision, remarked.get(decision.id, UNREMARKED))
    ]
    return GivenVerdicts(dict.fromkeys(ids), *commit_verdicts(ws, said, remarked))
