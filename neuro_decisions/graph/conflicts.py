"""Finding conflicts: all of them, or quickly those of the few decisions that are being shown."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Sequence

from neuro_decisions.graph.neighbours import neighbours
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import ACTIVE, IN_FORCE, Decision
from neuro_decisions.model.statements import INVALIDATES, Record
from neuro_decisions.status import lookup
from neuro_decisions.status.standing import standings
from neuro_decisions.store.index.mentions import naming
from neuro_decisions.store.index.records import all_ids, read_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.graph.conflict_rules import Conflict
    from neuro_decisions.model.links import Edge

Echo = tuple[str, str, str]  # who chooses, who rejected, and what

# How far a hook follows links from the decisions that it shows. `conflicts` has no such bounds.
_STEPS = 4
_MOST_LINKED = 50


def _among_links(ws: Workspace, edges: Sequence[Edge]) -> list[Conflict]:
    from neuro_decisions.graph.conflict_rules import link_conflicts
    from neuro_decisions.model.links import ends

    status = dict.fromkeys(ends(edges), ACTIVE)
    status |= {one: said.retired for one, said in standings(ws, status).items() if said.retired}
    return link_conflicts(edges, status)


def _among_choices(ws: Workspace, echoes: Collection[Echo]) -> Iterator[Conflict]:
    from neuro_decisions.graph.conflict_rules import contradiction

    ids = sorted({one for chooser, rejecter, _ in echoes for one in (chooser, rejecter)})
    known = {d.id: d for d in lookup.load_ungraded(ws, ids, ws.tree) if d.status in IN_FORCE}
    for chooser, rejecter, option in sorted(echoes):
        if chooser in known and rejecter in known:
            yield from contradiction(known[chooser], known[rejecter], option)


def _records(ws: Workspace, ids: Iterable[str]) -> list[Record]:
    return [record for said in read_records(ws.index, ids).values() for _, record in said]


def conflicts(ws: Workspace) -> list[Conflict]:
    from neuro_decisions.graph.contradictions import echoes
    from neuro_decisions.graph.traversal import edges, edges_abroad

    records = _records(ws, all_ids(ws.index))
    linked = [*edges(ws), *(edge for edge in edges_abroad(ws) if edge.type == INVALIDATES)]
    return [*_among_links(ws, linked), *_among_choices(ws, echoes(records, records))]


def conflicts_abroad(ws: Workspace, abroad: Sequence[Edge]) -> list[Conflict]:
    """Those that these links make with the decisions that this repository follows."""
    return _among_links(ws, [edge for edge in abroad if edge.foreign])


def _echoes_of(ws: Workspace, decisions: Sequence[Decision]) -> set[Echo]:
    ids = " ".join(sorted(decision.id for decision in decisions))
    key = f"echoes {ws.meta.get('head')} {ws.meta.get('adr_edition')} {ids}"
    if known := ws.cache.get([key]):
        return set(map(tuple, json.loads(known[key])))
    if not (around := neighbours(ws, decisions)):
        return set()
    from neuro_decisions.graph.contradictions import echoes

    others = _records(ws, around)
    found = echoes(decisions, others) | echoes(others, decisions)
    ws.cache.put({key: json.dumps(sorted(found))})
    return found


def conflicts_of(ws: Workspace, decisions: Sequence[Decision]) -> list[Conflict]:
    """The conflicts that these decisions are in, at a cost that follows their neighbourhood."""
    ids = {decision.id for decision in decisions}
    found = []
    if naming(ws.index, ids) or any(decision.links for decision in decisions):
        from neuro_decisions.graph.traversal import edges_near

        found += _among_links(ws, edges_near(ws, ids, _STEPS, _MOST_LINKED))
    live = [decision for decision in decisions if decision.status in IN_FORCE]
    if live and (echoes := _echoes_of(ws, live)):
        found += _among_choices(ws, echoes)
    return [conflict for conflict in found if not ids.isdisjoint(conflict.decisions)]


def flags(found: Iterable[Conflict], decisions: Sequence[Decision]) -> dict[str, str]:
    """A short clause for each of these decisions that is in a conflict."""
    clauses: dict[str, dict[str, None]] = {decision.reference: {} for decision in decisions}
    for conflict in found:
        for one, clause in conflict.flags:
            clauses.get(one, {})[clause] = None
    return {one: "; ".join(list(said)[:2]) for one, said in clauses.items() if said}
