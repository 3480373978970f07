"""What a repository has to publish: all that a fresh clone of HEAD would say, and no code."""

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from neuro_decisions.adr.cited_terms import cited_terms
from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import DecisionsError
from neuro_decisions.following.published import Published
from neuro_decisions.graph import traversal
from neuro_decisions.hub_client.wire import MOST_DECISIONS, MOST_ITEMS, Shape, outgoing, sendable
from neuro_decisions.index.opening import as_cloned
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import ID_LENGTH, is_id_prefix, qualified
from neuro_decisions.model.statements import INVALIDATES, NAME
from neuro_decisions.status import lookup
from neuro_decisions.status.file_ids import outgrown
from neuro_decisions.store.index.records import all_aliases, read_records


class Offering(NamedTuple):
    head: str
    ancestors: list[str]  # the nearest, by which a hub knows a job that is late
    decisions: dict[str, Shape]
    commit_links: list[Shape]


def _aliases(ws: Workspace) -> defaultdict[str, set[str]]:
    found = defaultdict(set)
    for alias, decision in (*all_aliases(ws.index), *outgrown(ws).items()):
        is_part = is_id_prefix(alias) and len(alias) < ID_LENGTH
        if qualified(f"a/b#{alias}") and not is_part:  # those that a link can be written with
            found[decision].add(alias)
    return found


def _published(ws: Workspace, decisions: list[Decision]) -> list[Published]:
    aliases, said = _aliases(ws), read_records(ws.index, (d.id for d in decisions))
    found = []
    for decision in decisions:
        records = [record for _, record in said[decision.id]]
        stated = {subject for record in records for subject in record.stated}
        cited = {t for r in records if r.path for kind, t in cited_terms(r) if kind == NAME}
        names = aliases[decision.id], stated.intersection(decision.subjects), cited
        found.append(Published(decision, *(tuple(sorted(each)) for each in names)))
    return found


def _commit_links(ws: Workspace) -> list[Shape]:
    """What commits say that no decision's own links hold."""
    abroad = [e for e in traversal.edges_abroad(ws) if not e.source or e.type == INVALIDATES]
    carrying = [e for e in traversal.edges(ws) if e.resolved and not e.source]
    links = (
        {"commit": edge.commit, "type": edge.type, "to": edge.target}
        for edge in (*abroad, *carrying)
        if edge.commit
    )
    return [*map(sendable, links)][:MOST_DECISIONS]


def offer(ws: Workspace) -> Offering:
    if not (head := ws.repo.head):
        raise DecisionsError("there is no commit to publish")
    if ws.shallow:
        raise DecisionsError(
            "this clone is shallow, so it would publish a part of the decisions and remove the "
            "rest; run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        )
    with as_cloned(ws) as fresh:
        decisions = lookup.everything(fresh)
        if len(decisions) > MOST_DECISIONS:
            raise DecisionsError(f"a hub takes {MOST_DECISIONS:,} decisions of one repository")
        published = _published(fresh, grade(fresh, decisions, progress=ws.progress))
        return Offering(
            head,
            [commit.hash for commit in islice(fresh.graph.walk(head), 1, MOST_ITEMS + 1)],
            {one.decision.id: outgoing(one) for one in published},
            _commit_links(fresh),
        )
