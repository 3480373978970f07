"""What history, decision files and this clone's verdicts have said about decisions."""

from collections.abc import Collection

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import ACTIVE, DEPRECATED, PROPOSED
from neuro_decisions.model.rulings import (
    REVERTED,
    UNREMARKED,
    Ruling,
    Standing,
)
from neuro_decisions.model.statements import SUPERSEDES, WHOLE_COMMIT
from neuro_decisions.store.index.mentions import verdicts_on
from neuro_decisions.store.index.records import corrected, places, present, read_records
from neuro_decisions.store.index.schema import FILE_OWNER

__all__ = ["UNREMARKED", "Standing", "in_force", "standings"]


def _other_ids(ws: Workspace) -> dict[str, str]:
    """The ids under which files were given local verdicts, each with the id that it has here.

    That may be the earlier one, on a branch that lacks the rename.
    """
    if not (gone := ws.verdicts.decisions - present(ws.index, ws.verdicts.decisions)):
        return {}
    from neuro_decisions.store.index.file_names import renamed

    here = renamed(ws.index, gone)
    later = {new: here.get(old, old) for old, new in ws.verdicts.renames() if new in gone}
    return {new: old for new, old in later.items() if present(ws.index, [old])} | here


def standings(ws: Workspace, ids: Collection[str]) -> dict[str, Standing]:
    """The standing of those decisions about which anything has been said."""
    events: dict[str, list[Ruling]] = {}
    reverted: dict[str, dict[tuple[str, int], str]] = {}
    carried, in_files = set(), set()
    for decision, owner, section, by in places(ws.index, ids):
        if by:
            reverted.setdefault(decision, {})[owner, section] = by
        else:
            carried.add(decision)
            if owner.startswith(FILE_OWNER):
                in_files.add(decision)
    said = verdicts_on(ws.index, ids)
    holders = {row[4] for row in said if row[2].startswith(FILE_OWNER)}
    files = {
        record.id: record
        for stated in read_records(ws.index, in_files | holders).values()
        for owner, record in stated
        if owner.startswith(FILE_OWNER)
    }
    for decision in in_files:
        record = files[decision]
        if record.status and record.status != ACTIVE:
            events.setdefault(decision, []).append(Ruling(record.status, path=record.path))
    former = corrected(ws.index, ws.verdicts.decisions) | (_other_ids(ws) if in_files else {})
    stored = ws.verdicts.about(set(ids), former)
    if not (events or reverted or said or stored):
        return {}
    from neuro_decisions.status.precedence import put_back, settle, trailer_event

    reverts = {
        decision: (ws.graph.newest_first(undone.values())[0], WHOLE_COMMIT)
        for decision, undone in reverted.items()
        if decision not in carried
    }
    trailers = {row[2:4] for row in said if not row[2].startswith(FILE_OWNER)}
    again = put_back(ws, {*reverts.values(), *trailers})
    for decision, place in reverts.items():
        events[decision] = [Ruling(REVERTED, place[0], again=again.get(place))]
    for decision, kind, owner, section, holder, reason in said:
        text = (holder or "") if kind == SUPERSEDES else reason
        if kind == SUPERSEDES and holder == decision:
            continue
        if not owner.startswith(FILE_OWNER):
            event = trailer_event(kind, owner, text, again.get((owner, section)))
            events.setdefault(decision, []).append(event)
        elif files[holder].status not in (PROPOSED, DEPRECATED):
            events.setdefault(decision, []).append(Ruling(kind, None, text, files[holder].path))

    return {
        one: settle(ws, events.get(one, []), stored.get(one, []))._replace(
            reverted=reverted.get(one, {})
        )
        for one in events.keys() | stored.keys() | reverted.keys()
    }


def in_force(ws: Workspace, ids: Collection[str]) -> set[str]:
    retired = {decision for decision, said in standings(ws, ids).items() if said.retired}
    return set(ids) - retired
