"""One snapshot of the database, as one reader may see it. Every read of decisions goes by it."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from neuro_decisions.following.published import Published, read_published
from neuro_decisions.hub.database.engine import batches
from neuro_decisions.hub.database.rows import ALIAS
from neuro_decisions.hub.database.tables import bodies, decisions, repositories, terms
from neuro_decisions.hub.grants import EVERY, covers
from neuro_decisions.hub_client.wire import Shape
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import is_id_prefix

_MOST_NAMESAKES = 50
_ABOUT = ("name", "head", "revision", "total", "published")


class Lens:
    """What the reader may not see is, in every way, as if it were not there."""

    def __init__(self, db: Connection, patterns: Sequence[str]) -> None:
        self.db, self._patterns = db, patterns
        self._loaded: dict[str, Published] = {}

    def sees(self, name: str) -> bool:
        """Of a repository, or of a decision."""
        return covers(self._patterns, name.partition("#")[0])

    def repositories(self) -> dict[str, Shape]:
        rows = self.db.execute(sa.select(*(repositories.c[column] for column in _ABOUT)))
        return {row.name: row._asdict() for row in sorted(rows) if self.sees(row.name)}

    def total(self) -> int:
        return sum(one["total"] for one in self.repositories().values())

    def within(self, patterns: Sequence[str] = ()) -> list[str] | None:
        """The repositories that it sees, of those that match. None is every one that there is."""
        if EVERY in self._patterns and not patterns:
            return None
        names = self.db.scalars(sa.select(repositories.c.name)).all()
        return [n for n in names if self.sees(n) and covers(patterns or [EVERY], n)]

    def seen(self, column: sa.Column[str]) -> sa.ColumnElement[bool]:
        """For a column that names a repository."""
        return sa.true() if (names := self.within()) is None else column.in_(names)

    def _bodies(self, condition: Any) -> Iterable[tuple[str, Shape]]:
        rows = sa.select(decisions.c.name, bodies.c.body).join(bodies).where(condition)
        return (
            (name, json.loads(body))
            for name, body in self.db.execute(rows).all()
            if self.sees(name)
        )

    def published(self, names: Iterable[str]) -> list[Published]:
        """In their order, less those that are gone."""
        listed = list(dict.fromkeys(names))
        for some in batches([name for name in listed if name not in self._loaded]):
            for name, shape in self._bodies(decisions.c.name.in_(some)):
                self._loaded[name] = read_published(shape, name.partition("#")[0])
        return [self._loaded[name] for name in listed if name in self._loaded]

    def load(self, names: Iterable[str]) -> list[Decision]:
        return [one.decision for one in self.published(names)]

    def all_of(self, repository: str) -> list[Shape]:
        found = sorted(self._bodies(decisions.c.repository == repository))
        return [{"repository": repository, **shape} for _, shape in found]

    def named(self, bare: str, repository: str | None = None) -> list[str]:
        """What an id, a prefix of one or an alias could mean, in one repository or in any."""
        if repository and not self.sees(repository):
            return []
        homes = [repository] if repository else [*self.repositories()]
        names = sa.select(decisions.c.name).order_by(decisions.c.name).limit(_MOST_NAMESAKES)
        if is_id_prefix(bare):
            is_so = decisions.c.repository.in_(homes), decisions.c.name.contains(f"#{bare}")
            if found := list(self.db.scalars(names.where(*is_so))):
                return found
        aliases = terms.c.term.in_([f"{ALIAS}{home}#{bare}" for home in homes])
        return list(self.db.scalars(names.join(terms).where(aliases)))
