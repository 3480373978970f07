"""The one graph that decision files and trailers make together."""

from collections.abc import Collection, Iterable

from neuro_decisions.following.catalogue import meant
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.links import SUPERSEDED_BY, Edge, Graph, ends
from neuro_decisions.model.statements import SUPERSEDES
from neuro_decisions.status import lookup
from neuro_decisions.store.index.mentions import (
    LinkRow,
    all_links,
    links_from,
    links_in,
    links_to,
    unresolved,
)
from neuro_decisions.store.index.records import all_ids, file_decisions, read_records
from neuro_decisions.store.index.schema import FILE_OWNER


def _edges(ws: Workspace, rows: Iterable[LinkRow]) -> list[Edge]:
    listed = list(rows)
    files = read_records(ws.index, {r[1] for r in listed if r[1] and r[0].startswith(FILE_OWNER)})
    paths = {owner: record.path for said in files.values() for owner, record in said}
    abroad = meant(ws, (row[3] for row in listed if not row[4]))
    found = set()
    for owner, holder, kind, written, resolved, matches in listed:
        path = paths.get(owner) if owner.startswith(FILE_OWNER) else None
        source, target = holder, resolved or written
        if kind == SUPERSEDED_BY and holder and resolved:
            source, kind, target = resolved, SUPERSEDES, holder
        if foreign := abroad.get(written):
            target = foreign.reference
        commit = None if path else owner
        found.add(Edge(source, kind, target, bool(resolved), commit, path, matches > 1, foreign))
    # Both ends may state one link, and so may each commit that carries a decision.
    first: dict[tuple[str | None, str, str], Edge] = {}
    for edge in sorted(found, key=lambda e: (e.source or "", e.type, e.target, e.citation)):
        first.setdefault((edge.source or edge.commit, edge.type, edge.target), edge)
    return list(first.values())


def edges(ws: Workspace) -> list[Edge]:
    """Every link that stands. A reverted commit states none."""
    return _edges(ws, all_links(ws.index))


def edges_abroad(ws: Workspace) -> list[Edge]:
    """The links and verdicts that name a decision of another repository."""
    return _edges(ws, (row for row in unresolved(ws.index) if qualified(row[3])))


def edges_near(
    ws: Workspace, ids: Collection[str], depth: int = 1, most: int | None = None
) -> list[Edge]:
    """The links within `depth` steps of these decisions, either way, until `most` are reached."""
    rows: list[LinkRow] = []
    seen, latest = set(ids), set(ids)
    for _ in range(depth):
        rows += (found := links_from(ws.index, latest) + links_to(ws.index, latest))
        latest = {end for row in found for end in (row[1], row[4]) if end} - seen
        seen |= latest
        if not latest or (most and len(seen) > most):
            break
    return _edges(ws, rows) if rows else []


def edges_stated_by(ws: Workspace, decision: str, commits: Collection[str]) -> list[Edge]:
    """The links that a decision states, and any that these commits do."""
    return _edges(ws, links_from(ws.index, [decision]) + links_in(ws.index, commits))


def implementing_commits(ws: Workspace, decision: str) -> list[str]:
    owners = (row[0] for row in links_to(ws.index, [decision]) if row[2] == "implements")
    return [owner for owner in owners if not owner.startswith(FILE_OWNER)]


def graph(
    ws: Workspace, reference: str | None = None, *, depth: int = 2, unlinked: bool = False
) -> Graph:
    """Around one decision; or else every decision file, and every decision with a link."""
    if reference is not None:
        ids = [lookup.resolve(ws, reference)]
        found = edges_near(ws, ids, depth)
    else:
        ids = all_ids(ws.index) if unlinked else list(file_decisions(ws.index))
        found = edges(ws)
    decisions = lookup.load(ws, [*ids, *ends(found)])
    return Graph(sorted(decisions, key=lambda d: (not d.path, d.path or d.date or "", d.id)), found)
