"""The decisions that pass a search's filters, as the database has them now."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sqlalchemy as sa

from neuro_decisions.hub.database.engine import batches
from neuro_decisions.hub.database.keywords import having_words
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.rows import KEY
from neuro_decisions.hub.database.tables import decisions, terms
from neuro_decisions.hub.places import sought_places
from neuro_decisions.hub.projection.points import Narrowing
from neuro_decisions.hub.words import terms_of
from neuro_decisions.model.decision import IN_FORCE
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.search.query import Filters

MOST_TRIED = 10_000  # decisions, against a glob that an index cannot narrow
NEWEST_FIRST = decisions.c.moment.desc(), decisions.c.name
_MOST_FILED = 5_000
_TRIED_AT_ONCE = 200


class Criteria(NamedTuple):
    statuses: Collection[str] = IN_FORCE
    repositories: Sequence[str] = ()  # patterns
    path: str = ""
    author: str = ""  # any part of the name, in any case
    since: int | None = None  # seconds since 1970
    until: int | None = None
    source: str = ""


def authors_like(lens: Lens, part: str) -> list[str]:
    """Matched here, as the two databases do not fold case alike."""
    every = lens.db.scalars(sa.select(decisions.c.author).distinct()).all()
    return [author for author in every if part.casefold() in author.casefold()]


class Strainer:
    def __init__(self, lens: Lens, wanted: Criteria) -> None:
        self.lens, self._wanted = lens, wanted
        self.gave_up = False  # on a glob, with decisions left untried

    @property
    def has_glob(self) -> bool:
        """Whether many that an index lets by may yet fail the path."""
        return literal_prefix(self._wanted.path) != self._wanted.path

    @cached_property
    def narrowing(self) -> Narrowing:
        """The same filters, for Qdrant."""
        wanted = self._wanted
        choices = {
            "status": list(wanted.statuses),
            "repository": self.lens.within(wanted.repositories),
            "source": [wanted.source] if wanted.source else None,
            "author": authors_like(self.lens, wanted.author) if wanted.author else None,
            "places": sought_places(wanted.path) or None,
        }
        since = 1 if wanted.since is None and wanted.until is not None else wanted.since
        given = {key: values for key, values in choices.items() if values is not None}
        return Narrowing(given, since, wanted.until)

    def _passing(self, *columns: Any, by_place: bool = True) -> sa.Select[Any]:
        choices, since, until = self.narrowing
        chosen: sa.Select[Any] = sa.select(decisions.c.name, *columns)
        for key, values in choices.items():
            if key != "places":
                chosen = chosen.where(decisions.c[key].in_(values))
            elif by_place:
                there = sa.select(terms.c.decision).where(terms.c.term.in_(values))
                chosen = chosen.where(decisions.c.number.in_(there))
        chosen = chosen if since is None else chosen.where(decisions.c.moment >= since)
        return chosen if until is None else chosen.where(decisions.c.moment <= until)

    def _about_the_path(self, names: Sequence[str]) -> Iterator[str]:
        if not self._wanted.path:
            yield from names
            return
        filters = Filters(path=self._wanted.path)
        for start in range(0, len(names), _TRIED_AT_ONCE):
            some = self.lens.load(names[start : start + _TRIED_AT_ONCE])
            yield from (decision.reference for decision in some if filters.admit(decision))

    def _first(self, ordered: sa.Select[Any], most: int) -> list[str]:
        names = self.lens.db.scalars(ordered.limit(MOST_TRIED if self._wanted.path else most)).all()
        found = [name for _, name in zip(range(most), self._about_the_path(names), strict=False)]
        self.gave_up |= len(names) == MOST_TRIED and len(found) < most
        return found

    def newest(self, most: int) -> list[str]:
        return self._first(self._passing().order_by(*NEWEST_FIRST), most)

    def with_words(self, text: str, most: int, *, any_word: bool) -> list[str]:
        if not (sought := terms_of(text)):
            return []
        ranked = having_words(self.lens.db, self._passing(), sought, any_word=any_word)
        return self._first(ranked, most)

    def admitted(self, names: Iterable[str]) -> list[str]:
        """Those that are here and pass, in their order. Every hit from Qdrant goes by this."""
        listed, passing = list(dict.fromkeys(names)), set[str]()
        for some in batches(listed):
            these = self._passing(by_place=False).where(decisions.c.name.in_(some))
            passing.update(self.lens.db.scalars(these).all())
        return list(self._about_the_path([name for name in listed if name in passing]))

    def filed_under(self, keys: Iterable[str]) -> list[tuple[str, int, str, int]]:
        """Each recall key, how it ties a decision, that decision and its date."""
        filed = self._passing(terms.c.term, terms.c.tie, decisions.c.moment).join(terms)
        found = filed.where(terms.c.term.in_([KEY + key for key in keys]))
        rows = self.lens.db.execute(found.order_by(terms.c.tie, *NEWEST_FIRST).limit(_MOST_FILED))
        return [(row.term.removeprefix(KEY), row.tie, row.name, row.moment) for row in rows]
