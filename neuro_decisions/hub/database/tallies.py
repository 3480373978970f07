"""A page of the list, with the counts beside it and its timeline."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from neuro_decisions.dashboard.filters import Selection, statuses_of
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import NEWEST_FIRST, authors_like
from neuro_decisions.hub.database.tables import decisions
from neuro_decisions.model.decision import ACTIVE

FACETS = ("status", "drift", "source", "author", "repository")


class Tallied(NamedTuple):
    counts: dict[str, Counter[str]]  # each facet's, under every filter but its own
    days: Counter[tuple[str, str]]  # by day and condition, under every filter but the dates
    total: int


class Tally:
    """With a `pool`, it is among those alone, and in their order."""

    def __init__(self, lens: Lens, selection: Selection, pool: Sequence[str] | None) -> None:
        self._db, self._pool, s, c = lens.db, pool, selection, decisions.c
        self._statuses = statuses_of(s)
        self._tests = {"seen": lens.seen(c.repository), "status": c.status.in_(self._statuses)}
        if pool is not None:
            self._tests["pool"] = c.name.in_(pool)
        if s.repository:
            self._tests["repository"] = c.repository.in_(lens.within([s.repository.lower()]) or ())
        if s.author:
            self._tests["author"] = c.author.in_(authors_like(lens, s.author))
        if s.since or s.until:
            self._tests["date"] = c.day.between(s.since or "0", s.until or "9999")
        chosen = {"drift": s.drift, "source": s.source}
        self._tests |= {key: c[key] == value for key, value in chosen.items() if value}

    def _but(self, name: str) -> list[sa.ColumnElement[bool]]:
        return [test for other, test in self._tests.items() if other != name]

    def _count(self, without: str, *keys: str) -> list[tuple[Sequence[str], int]]:
        columns = [decisions.c[key] for key in keys]
        counting = sa.select(*columns, sa.func.count()).where(*self._but(without))
        return [(row[:-1], row[-1]) for row in self._db.execute(counting.group_by(*columns))]

    def tallied(self) -> Tallied:
        counts = {f: Counter({k[0]: n for k, n in self._count(f, f) if k[0]}) for f in FACETS}
        days = Counter[tuple[str, str]]()
        for (day, status, drift), number in self._count("date", "day", "status", "drift"):
            days[day, drift or ("active" if status == ACTIVE else "retired")] += number
        return Tallied(counts, days, sum(counts["status"][one] for one in self._statuses))

    def names(self, start: int, most: int) -> list[str]:
        passing = sa.select(decisions.c.name).where(*self._but(""))
        if self._pool is None:
            return list(self._db.scalars(passing.order_by(*NEWEST_FIRST).offset(start).limit(most)))
        kept = set(self._db.scalars(passing))
        return [name for name in self._pool if name in kept][start : start + most]
