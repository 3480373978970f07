"""The links among the decisions that a reader sees."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from neuro_decisions.hub.database.engine import batches
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.tables import links
from neuro_decisions.model.identity import SHORTEST_PREFIX
from neuro_decisions.model.links import SUPERSEDED_BY, Edge
from neuro_decisions.model.statements import SUPERSEDES

_MOST_ROWS = 5_000


def _rows(lens: Lens, *conditions: sa.ColumnElement[bool]) -> Sequence[Any]:
    chosen = links.select().where(lens.seen(links.c.repository), *conditions)
    return lens.db.execute(chosen.order_by(links.c.number).limit(_MOST_ROWS)).all()


def _edges(lens: Lens, rows: Iterable[Any]) -> list[tuple[str, Edge]]:
    """Each with the repository that states it."""
    listed = list(rows)
    targets = {row.target for row in listed if row.target}
    named = {one.reference: [one.reference] for one in lens.load(targets)}
    for target in {row.target for row in listed if row.abroad} - named.keys():
        repository, _, bare = target.partition("#")
        named[target] = lens.named(bare, repository)
    loaded = {one.reference: one for one in lens.load(n[0] for n in named.values() if len(n) == 1)}
    found: dict[tuple[object, ...], tuple[str, Edge]] = {}
    for row in listed:
        names = named.get(row.target, [])
        other = loaded[names[0]] if len(names) == 1 else None
        to, foreign = other.reference if other else row.written, other if row.abroad else None
        edge = Edge(
            row.source, row.type, to, bool(other), row.commit, row.path, len(names) > 1, foreign
        )
        if other and row.source and row.type == SUPERSEDED_BY:
            edge = edge._replace(source=to, type=SUPERSEDES, target=row.source, foreign=None)
        key = edge.source or (row.repository, edge.commit), edge.type, edge.target
        if key not in found or edge.type == row.type:  # both ends may state one link
            found[key] = row.repository, edge
    return list(found.values())


def stated_near(lens: Lens, names: Collection[str]) -> list[tuple[str, Edge]]:
    """The links from and to these decisions, each with the repository that states it."""
    spellings = []
    for decision, aliases, *_ in lens.published(names):
        prefixes = (decision.id[:n] for n in range(SHORTEST_PREFIX, len(decision.id) + 1))
        spellings += [f"{decision.repository}#{bare}" for bare in (*prefixes, *aliases)]
    rows = [row for some in batches([*names]) for row in _rows(lens, links.c.source.in_(some))]
    rows += (row for some in batches(spellings) for row in _rows(lens, links.c.target.in_(some)))
    return [(at, e) for at, e in _edges(lens, rows) if e.source in names or e.target in names]


def edges_near(lens: Lens, names: Collection[str]) -> list[Edge]:
    return [edge for _, edge in stated_near(lens, names)]


def stated_abroad(lens: Lens, kinds: Sequence[str], by: str | None) -> list[tuple[str, Edge]]:
    """The links of these kinds that name another repository: all, or those of one."""
    whose = [links.c.repository == by] if by else []
    return _edges(lens, _rows(lens, links.c.abroad, links.c.type.in_(kinds), *whose))
