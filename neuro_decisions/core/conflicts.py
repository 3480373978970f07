"""Finding conflicts: all of them, or quickly those of the few decisions that are being shown."""

from __future__ import annotations

from neuro_decisions.core import links, lookup
from neuro_decisions.core.standing import standings
from neuro_decisions.rules.edges import ends
from neuro_decisions.rules.globs import matches
from neuro_decisions.rules.keys import MENTIONED
from neuro_decisions.rules.model import ACTIVE, IN_FORCE
from neuro_decisions.rules.records import Record
from neuro_decisions.store.records import read_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from neuro_decisions.core.workspace import Workspace
    from neuro_decisions.rules.conflicts import Conflict
    from neuro_decisions.rules.edges import Edge
    from neuro_decisions.rules.model import Decision

# How far a hook looks around each decision. `conflicts` itself has no such bounds.
MOST_NEIGHBOURS = 50
_LONGEST_CYCLE = 8

_REJECTS = f"json_array_length(body, '$[{Record._fields.index('rejected')}]')"
_SAME_SUBJECT = f"""
    SELECT decision FROM records WHERE number IN (
        SELECT theirs.record FROM records own
        JOIN keys ours ON ours.record = own.number AND ours.kind <= {MENTIONED}
        JOIN keys theirs ON theirs.key = ours.key AND theirs.kind <= {MENTIONED}
        WHERE own.decision = ?1
    ) AND decision != ?1 AND (?2 OR {_REJECTS}) ORDER BY level DESC LIMIT {MOST_NEIGHBOURS}
"""
_AREAS_THAT_REJECT = (
    f"SELECT decision, glob FROM areas JOIN records USING (owner, decision) WHERE ? OR {_REJECTS}"
)
_SAME_WORDS = f"""
    SELECT decision FROM records WHERE number IN (
        SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT {MOST_NEIGHBOURS}
    )
"""


def _among_links(ws: Workspace, edges: Sequence[Edge]) -> list[Conflict]:
    if not edges:
        return []
    from neuro_decisions.rules.conflicts import link_conflicts

    status = dict.fromkeys(ends(edges), ACTIVE)
    status |= {one: said.retired for one, said in standings(ws, status).items() if said.retired}
    return link_conflicts(edges, status)


def _among_choices(ws: Workspace, echoes: set[tuple[str, str, str]]) -> Iterator[Conflict]:
    from neuro_decisions.rules.contradictions import contradiction

    ids = sorted({one for chooser, rejecter, _ in echoes for one in (chooser, rejecter)})
    known = {d.id: d for d in lookup.load_ungraded(ws, ids, ws.tree) if d.status in IN_FORCE}
    for chooser, rejecter, option in sorted(echoes):
        if chooser in known and rejecter in known:
            yield from contradiction(known[chooser], known[rejecter], option)


def _records(ws: Workspace, ids: set[str]) -> list[Record]:
    return [record for said in read_records(ws.index, ids).values() for _, record in said]


def conflicts(ws: Workspace) -> list[Conflict]:
    from neuro_decisions.rules.contradictions import echoes

    records = _records(ws, set(lookup.all_ids(ws)))
    return [*_among_links(ws, links.edges(ws)), *_among_choices(ws, echoes(records, records))]


def _saying(ws: Workspace, options: Sequence[str]) -> Iterator[str]:
    """The decisions whose rationale has the words of any of these options."""
    from neuro_decisions.rules.search import search_terms
    from neuro_decisions.rules.similarity import option_name, telling_words

    named = (search_terms(" ".join(telling_words(option_name(option)))) for option in options[:10])
    if query := " OR ".join(f"({' AND '.join(terms)})" for terms in named if terms):
        yield from (one for (one,) in ws.index.execute(_SAME_WORDS, (f"rationale : ({query})",)))


def _neighbours(ws: Workspace, decisions: Sequence[Decision]) -> set[str]:
    """Those that might contradict these: on the same subject, with a rejection on either side."""
    from neuro_decisions.rules.paths import literal_prefix

    found = set()
    for decision in decisions:
        rows = ws.index.execute(_SAME_SUBJECT, (decision.id, bool(decision.rejected)))
        found |= {one for (one,) in rows}
        if decision.rejected and decision.areas:
            found.update(_saying(ws, decision.rejected))
    places = {place for d in decisions for place in (*d.areas, *d.files)[:MOST_NEIGHBOURS]}
    areas = [glob for decision in decisions for glob in decision.areas]
    joined = "\0".join(places)
    rejecting = any(decision.rejected for decision in decisions)
    for one, glob in ws.index.execute(_AREAS_THAT_REJECT, (rejecting,)) if places else ():
        near = literal_prefix(glob) in joined and any(matches(glob, place) for place in places)
        if near or any(matches(area, glob) for area in areas):
            found.add(one)
    return found


def conflicts_of(ws: Workspace, decisions: Sequence[Decision]) -> list[Conflict]:
    """The conflicts that these decisions are in, at a cost that follows their neighbourhood."""
    ids = {decision.id for decision in decisions}
    found = _among_links(ws, links.edges_near(ws, ids, _LONGEST_CYCLE // 2, MOST_NEIGHBOURS))
    live = [decision for decision in decisions if decision.status in IN_FORCE]
    around = _neighbours(ws, live)
    if around and len(around | ids) > 1:
        from neuro_decisions.rules.contradictions import echoes

        others = _records(ws, around)
        found += _among_choices(ws, echoes(live, others) | echoes(others, live))
    return [conflict for conflict in found if not ids.isdisjoint(conflict.decisions)]


def flags(ws: Workspace, decisions: Sequence[Decision]) -> dict[str, str]:
    """A short clause for each of these decisions that is in a conflict."""
    clauses: dict[str, dict[str, None]] = {decision.id: {} for decision in decisions}
    for conflict in conflicts_of(ws, decisions):
        for one, clause in conflict.flags:
            clauses.get(one, {})[clause] = None
    return {one: "; ".join(list(said)[:2]) for one, said in clauses.items() if said}
