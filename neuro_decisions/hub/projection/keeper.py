"""The thread that keeps the projection current, and whether a search can use it now."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.hub.database.change_log import Position
from neuro_decisions.hub.database.engine import Database, DatabaseFault
from neuro_decisions.hub.projection.points import Narrowing, VectorIndex
from neuro_decisions.hub.projection.projector import BATCH, step, vectors_of
from neuro_decisions.search.semantic import model_home
from neuro_decisions.search.semantic.encoder import encoder

NO_MODEL, DOWN = "the hub has no model", "Qdrant is not answering"
UNBUILT = "the hub's search index is being made"

_POLL, _LONGEST_PAUSE = 1.0, 10.0
_SECONDS_TO_CATCH_UP = 1.0
LOG = logging.getLogger("neuro-decisions.hub")


class Unavailable(Exception):
    """Search by meaning cannot be had now. The message is for any reader."""


class Nearest(NamedTuple):
    by_meaning: dict[str, float]  # cosines
    by_words: list[str]
    is_late: bool


class Keeper:
    def __init__(self, database: Database, index: VectorIndex) -> None:
        self._database, self._index = database, index
        self._woken, self._stopped = threading.Event(), threading.Event()
        self._progress = threading.Condition()
        self._reached: Position | None = None
        self._thread: threading.Thread | None = None
        self._last_logged = ""
        self.fault, self.failures = NO_MODEL, 0

    def _failed(self, fault: str, error: Exception) -> None:
        self.fault, self.failures = fault, self.failures + 1
        if (said := f"{fault or 'cannot project'}: {error}") != self._last_logged:
            self._last_logged = said
            LOG.warning("%s", said)

    def _step(self) -> bool | None:
        """Whether there is more to do; None after a fault."""
        if model_home.missing():  # it may be on its way, and whoever fetches it says if it is not
            self.fault = NO_MODEL
            return None
        try:
            encoder()
        except (DecisionsError, ImportError, OSError) as error:
            self._failed(NO_MODEL, error)
            return None
        try:
            reached, more = step(self._database, self._index)
        except DatabaseFault as error:
            self._failed(self.fault, error)
            return None
        except Exception as error:  # noqa: BLE001 - neither Qdrant has errors of one kind
            self._failed(DOWN, error)
            return None
        with self._progress:
            self._reached, self.fault, self._last_logged = reached, "", ""
            self._progress.notify_all()
        return more

    def _run(self, prepare: Callable[[], object]) -> None:
        prepare()
        pause = _POLL
        while not self._stopped.is_set():
            self._woken.clear()
            more = self._step()
            if more is None:
                self._stopped.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
                continue
            pause = _POLL
            if not more:
                self._woken.wait(_POLL)

    def start(self, prepare: Callable[[], object]) -> None:
        """With the model at hand, it takes a first step before the first search can come."""
        self._step()
        self._thread = threading.Thread(target=self._run, args=[prepare], daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self, seconds: float) -> None:
        self._stopped.set()
        self.wake()
        if self._thread:
            self._thread.join(seconds)

    def lag(self, head: Position) -> int:
        """At most so many changes are still to be projected."""
        reached = self._reached
        is_ours = reached and reached.generation == head.generation
        return max(head.serial - reached.serial, 0) if reached and is_ours else head.serial

    def nearest(self, head: Position, text: str, narrowing: Narrowing, most: int) -> Nearest:
        """Waits a moment for the last few changes, so that a job finds what it just published."""
        if not self.fault and 0 < self.lag(head) <= BATCH:
            self.wake()
            with self._progress:
                self._progress.wait_for(lambda: not self.lag(head), _SECONDS_TO_CATCH_UP)
        if self.fault:
            raise Unavailable(self.fault)
        if not head.serial or not all(narrowing.choices.values()):
            return Nearest({}, [], False)
        if (lag := self.lag(head)) == head.serial:
            raise Unavailable(UNBUILT)
        try:
            dense, sparse = vectors_of(text)
            by_words = self._index.nearest(sparse, narrowing, most) if sparse.indices else {}
            return Nearest(self._index.nearest(dense, narrowing, most), [*by_words], lag > 0)
        except Exception as error:  # noqa: BLE001 - as above
            self._failed(DOWN, error)
            self.wake()
            raise Unavailable(DOWN) from None
