"""A hub's parts, from where it was told to keep them."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.projection.embedded import EmbeddedQdrant
from neuro_decisions.hub.projection.points import VectorIndex


class Premises(NamedTuple):
    data: Path | None
    database: str | None
    qdrant: str | None = None

    def folder(self) -> Path:
        """Made when it is first needed: a hub with both addresses needs none."""
        shared = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
        folder = (self.data or Path(shared, "neuro-decisions", "hub")).absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder


@contextlib.contextmanager
def open_database(premises: Premises) -> Iterator[Database]:
    address = premises.database or premises.folder() / "hub.db"
    with contextlib.closing(Database(address)) as database:
        database.migrate()
        yield database


def open_index(premises: Premises) -> VectorIndex:
    if not premises.qdrant:
        return EmbeddedQdrant(premises.folder() / "qdrant")
    from neuro_decisions.hub.projection import remote

    return remote.RemoteQdrant(remote.connect(premises.qdrant))
