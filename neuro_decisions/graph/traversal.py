"""The one graph that decision files and trailers make together."""

from __future__ import annotations

from neuro_decisions.model.decision import LINK_TYPES
from neuro_decisions.model.links import SUPERSEDED_BY, Edge, Graph, ends
from neuro_decisions.model.statements import SUPERSEDES
from neuro_decisions.status import lookup
from neuro_decisions.status.standing import REVERTED_BY
from neuro_decisions.store.index.records import read_records
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from neuro_decisions.index.workspace import Workspace

    Row = tuple[str, str | None, str, str, str | None, int]

_STATED = (
    "SELECT owner, holder, type, target, resolved, matches FROM refs said "
    f"WHERE type IN {(*LINK_TYPES, SUPERSEDED_BY)} AND {REVERTED_BY} IS NULL"
)


def _edges(ws: Workspace, rows: Iterable[Row]) -> list[Edge]:
    listed = list(rows)
    files = read_records(ws.index, {r[1] for r in listed if r[1] and r[0].startswith(FILE_OWNER)})
    paths = {owner: record.path for said in files.values() for owner, record in said}
    found = set()
    for owner, holder, kind, written, resolved, matches in listed:
        path = paths.get(owner) if owner.startswith(FILE_OWNER) else None
        source, target = holder, resolved or written
        if kind == SUPERSEDED_BY and holder and resolved:
            source, kind, target = resolved, SUPERSEDES, holder
        found.add(
            Edge(source, kind, target, bool(resolved), None if path else owner, path, matches > 1)
        )
    # Both ends may state one link, and so may each commit that carries a decision.
    first: dict[tuple[str | None, str, str], Edge] = {}
    for edge in sorted(found, key=lambda e: (e.source or "", e.type, e.target, e.citation)):
        first.setdefault((edge.source or edge.commit, edge.type, edge.target), edge)
    return list(first.values())


def edges(ws: Workspace) -> list[Edge]:
    """Every link that stands. A reverted commit states none."""
    return _edges(ws, ws.index.execute(_STATED))


def _touching(ws: Workspace, ids: Collection[str]) -> list[Row]:
    sides = (each(ws.index, f"{_STATED} AND {end} IN (*)", ids) for end in ("holder", "resolved"))
    return [row for side in sides for row in side]


def edges_near(
    ws: Workspace, ids: Collection[str], depth: int = 1, most: int | None = None
) -> list[Edge]:
    """The links within `depth` steps of these decisions, either way, until `most` are reached."""
    rows: list[Row] = []
    seen, latest = set(ids), set(ids)
    for _ in range(depth):
        rows += (found := _touching(ws, latest))
        latest = {end for row in found for end in (row[1], row[4]) if end} - seen
        seen |= latest
        if not latest or (most and len(seen) > most):
            break
    return _edges(ws, rows) if rows else []


def edges_stated_by(ws: Workspace, decision: str, commits: Collection[str]) -> list[Edge]:
    """The links that a decision states, and any that these commits do."""
    own = ws.index.execute(f"{_STATED} AND holder = ?", (decision,)).fetchall()
    return _edges(ws, [*own, *each(ws.index, f"{_STATED} AND owner IN (*)", commits)])


def implementing_commits(ws: Workspace, decision: str) -> list[str]:
    rows = ws.index.execute(f"{_STATED} AND resolved = ? AND type = 'implements'", (decision,))
    return [row[0] for row in rows if not row[0].startswith(FILE_OWNER)]


def graph(
    ws: Workspace, reference: str | None = None, *, depth: int = 2, unlinked: bool = False
) -> Graph:
    """Around one decision; or else every decision file, and every decision with a link."""
    if reference is not None:
        ids = [lookup.resolve(ws, reference)]
        found = edges_near(ws, ids, depth)
    else:
        sql = "SELECT decision FROM records WHERE owner LIKE ?"
        ids = [d for (d,) in ws.index.execute(sql, ("%" if unlinked else f"{FILE_OWNER}%",))]
        found = edges(ws)
    decisions = lookup.load(ws, [*ids, *ends(found)])
    return Graph(sorted(decisions, key=lambda d: (not d.path, d.path or d.date or "", d.id)), found)
