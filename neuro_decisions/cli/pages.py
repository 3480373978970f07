"""A list of decisions, graded a page at a time, so that the first need not wait for the last.

Each page is a request of its own, as a pager may stay open for an hour.
"""

import time
from collections.abc import Collection, Iterator, Sequence

from neuro_decisions.facade import Facade, with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.search.query import Filters, admitted

_SMALLEST = 50
_LARGEST = 3200
_SECONDS_A_PAGE = 0.5


class GradedPages(Iterator[list[Decision]]):
    """What `admitted` gives of these ids. No page is empty."""

    def __init__(
        self,
        facade: Facade,
        ids: Sequence[str],
        statuses: Collection[str],
        limit: int | None,
        filters: Filters,
        loose: bool,
    ) -> None:
        self._facade, self._ids, self._size = facade, ids, _SMALLEST
        self._statuses, self._limit, self._filters, self._loose = statuses, limit, filters, loose

    def has_more(self) -> bool:
        return bool(self._ids) and self._limit != 0

    def _read(self, ws: Workspace, ids: Sequence[str]) -> list[Decision]:
        found = admitted(ws, ids, self._statuses, self._limit, self._filters)
        return with_drift(ws, [each._replace(loose=self._loose) for each in found], blame=False)

    def __next__(self) -> list[Decision]:
        while self.has_more():
            ids, self._ids = self._ids[: self._size], self._ids[self._size :]
            started = time.monotonic()
            page = self._facade.ask(self._read, ids)
            is_quick = time.monotonic() - started < _SECONDS_A_PAGE
            self._size = min(
                max(self._size * 2 if is_quick else self._size // 2, _SMALLEST), _LARGEST
            )
            if page:
                self._limit = self._limit and self._limit - len(page)
                self._facade = Facade(self._facade.locate)  # a bar would be drawn over the list
                return page
        raise StopIteration
