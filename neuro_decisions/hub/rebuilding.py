"""Making the projection afresh from the database."""

import contextlib
import time

from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.hub.database import change_log
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.grants import EVERY
from neuro_decisions.hub.projection.embedded import EmbeddedQdrant
from neuro_decisions.hub.projection.points import VectorIndex
from neuro_decisions.hub.projection.projector import step
from neuro_decisions.hub.service import Premises, open_database, open_index
from neuro_decisions.model.progress import Progress

_BETWEEN_TURNS = 0.2


def _project(database: Database, index: VectorIndex, progress: Progress) -> None:
    while True:
        try:
            reached, more = step(database, index)
        except DecisionsError:
            raise
        except Exception as error:  # neither Qdrant has errors of one kind
            raise StoreError(f"Qdrant failed ({error}); a hub that runs will go on") from error
        with database.reading() as db:
            head = change_log.latest(db)
        if reached == head:
            return
        progress("Indexing", reached.serial if reached else 0, head.serial)
        time.sleep(0 if more else _BETWEEN_TURNS)  # a replica has the turn


def rebuild(premises: Premises, progress: Progress) -> tuple[int, bool]:
    """How many decisions there are, and whether it is done. If not, a running hub is doing it."""
    with open_database(premises) as database, contextlib.closing(open_index(premises)) as index:
        with database.writing() as db:
            change_log.start_afresh(db)
            total = Lens(db, [EVERY]).total()
        is_ours = not (isinstance(index, EmbeddedQdrant) and index.slot)
        if is_ours:
            _project(database, index, progress)
        return total, is_ours
