"""The queue of `review`, gathered newest first and only as far as its next item needs.

No decision that is yet to be read can come before one of the worst drift that is wanted.
"""

import time
from collections.abc import Sequence

from neuro_decisions.drift.judge import severity
from neuro_decisions.facade import Facade
from neuro_decisions.model.decision import DIRECT, Decision
from neuro_decisions.review.queue import EVERYTHING, Wanted, tier_of, to_review, worst_first

_FIRST_BATCH = 50
_LARGEST_BATCH = 6400


class Gathering:
    def __init__(
        self, ids: Sequence[str] = (), wanted: Wanted = EVERYTHING, limit: int | None = None
    ) -> None:
        self.queue: list[Decision] = []
        self._ids, self._wanted, self._limit = ids if limit != 0 else (), wanted, limit
        self._worst = max(wanted.drifts, key=severity, default=DIRECT)

    @property
    def unread(self) -> int:
        return len(self._ids)

    def is_placed(self, decision: Decision) -> bool:
        """Whether all that come before it are known."""
        return not self._ids or tier_of(decision) == self._worst

    def _placed(self) -> int:
        return sum(map(self.is_placed, self.queue))

    def _read(self, facade: Facade, size: int) -> None:
        batch, self._ids = self._ids[:size], self._ids[size:]
        found = facade.ask(to_review, self._wanted, batch)
        self.queue = worst_first([*self.queue, *found])[: self._limit]
        if self._placed() == self._limit:
            self._ids = ()

    def read_on(self, facade: Facade, *, seconds: float = 0, placed: float = 0) -> None:
        """For this long, and until this many are placed and the queue is not empty."""
        size, stop = _FIRST_BATCH, time.monotonic() + seconds
        while self._ids and (time.monotonic() < stop or not self.queue or self._placed() < placed):
            self._read(facade, size)
            size = min(size * 2, _LARGEST_BATCH)

    def place_another(self, facade: Facade) -> None:
        self.read_on(facade, placed=self._placed() + 1)
