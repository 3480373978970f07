"""Feeding Qdrant from the change log.

How far the log was read is kept in Qdrant itself. So one that was wiped, restored or cut off
halfway says where to go on from, and replicas may share one or have one each.
"""

import contextlib

from qdrant_edge import Bm25, Bm25Config, SparseVector

from neuro_decisions.following.published import Published
from neuro_decisions.hub.database import change_log
from neuro_decisions.hub.database.change_log import Position
from neuro_decisions.hub.database.engine import Database
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.grants import EVERY
from neuro_decisions.hub.projection.points import Encoded, Sparse, VectorIndex, point_of
from neuro_decisions.hub.words import as_words, words_of
from neuro_decisions.search.passages import as_prose
from neuro_decisions.search.semantic.encoder import encoder

BATCH = 64
_FORMAT = 1  # raise it when a point changes, and every projection is made afresh
_BM25 = Bm25(Bm25Config(avg_len=64))


def _sparse(vector: SparseVector) -> Sparse:
    return Sparse(vector.indices, vector.values)


def vectors_of(question: str) -> tuple[list[float], Sparse]:
    dense = encoder().encode(as_prose(question)).tolist()
    return dense, _sparse(_BM25.embed_query(as_words(question)))


def _encoded(published: Published) -> Encoded:
    passage, words, payload = point_of(published.decision, words_of(published))
    dense = encoder().encode(passage).tolist()
    return Encoded(payload["name"], dense, _sparse(_BM25.embed_document(words)), payload)


def _bookmark(position: Position) -> dict[str, object]:
    return {"format": _FORMAT, **position._asdict()}


def _reached(index: VectorIndex) -> Position | None:
    kept = index.bookmark()
    is_ours = kept and kept.get("format") == _FORMAT
    return Position(kept["generation"], kept["serial"]) if kept and is_ours else None


def step(database: Database, index: VectorIndex) -> tuple[Position | None, bool]:
    """Projects one batch. Gives how far the index is, and whether there is more to do at once."""
    turn = database.projectors_turn() if index.shared else contextlib.nullcontext(True)
    with turn as is_ours:
        reached = _reached(index)
        if not is_ours:
            return reached, False
        with database.reading() as db:
            head = change_log.latest(db)
            if reached == head:
                return reached, False
            # One that is ahead has seen what a database restored from a backup never did.
            follows = reached and reached.generation == head.generation and reached < head
            names = change_log.after(db, reached.serial if reached and follows else 0, BATCH)
            held = Lens(db, [EVERY]).published(names)
        if not follows:
            index.reset()
        points = [*map(_encoded, held)]
        now = head._replace(serial=max(names.values())) if len(names) == BATCH else head
        index.write(points, [*names.keys() - {one.name for one in points}], _bookmark(now))
        return now, now != head
