"""One shard of Qdrant Edge. Run as a program, it answers the calls of `embedded.py`.

It is never optimised. Nothing is answered while that runs, which is minutes, and going through
every point is quick enough.
"""

import contextlib
import pickle
import shutil
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import qdrant_edge as edge

from neuro_decisions.hub.projection.points import (
    BOOKMARK,
    DENSE,
    DIMENSIONS,
    KEYWORD_FIELDS,
    SPARSE,
    Encoded,
    Narrowing,
    Sparse,
    point_id,
)

_FEW_REPOSITORIES = 20


def _vector(vector: list[float] | Sparse) -> list[float] | edge.SparseVector:
    return edge.SparseVector(*vector) if isinstance(vector, Sparse) else vector


def _filter(narrowing: Narrowing) -> edge.Filter:
    choices, since, until = narrowing
    must: list[Any] = [edge.FieldCondition(k, match=edge.MatchAny(v)) for k, v in choices.items()]
    if since is not None:
        must.append(edge.FieldCondition("moment", range=edge.RangeFloat(gte=since, lte=until)))
    return edge.Filter(must=must)


def _is_broad(narrowing: Narrowing) -> bool:
    """Whether most points are likely to pass: it goes by status, or by many repositories."""
    named = narrowing.choices.get("repository")
    is_plain = narrowing.since is None and narrowing.choices.keys() <= {"status", "repository"}
    return is_plain and (named is None or len(named) > _FEW_REPOSITORIES)


class Shard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _edge(self) -> edge.EdgeShard:
        return edge.EdgeShard.load(str(self._folder))

    def bookmark(self) -> Mapping[str, Any] | None:
        found = self._edge.retrieve([BOOKMARK], True, False) if self._folder.exists() else []
        return found[0].payload if found else None

    def create(self) -> None:
        bytewise = edge.VectorStorageDatatype.Turbo8  # a quarter of the room, a third of the time
        dense = edge.EdgeVectorParams(DIMENSIONS, edge.Distance.Dot, datatype=bytewise)
        config = edge.EdgeConfig(
            vectors={DENSE: dense},
            sparse_vectors={SPARSE: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
            wal_enabled=False,  # the database's log does that job
        )
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        self._edge = edge.EdgeShard.create(str(self._folder), config)
        kinds = dict.fromkeys(KEYWORD_FIELDS, edge.PayloadSchemaType.Keyword)
        for field, kind in (kinds | {"moment": edge.PayloadSchemaType.Integer}).items():
            self._edge.update(edge.UpdateOperation.create_field_index(field, kind))

    def write(
        self, points: Sequence[Encoded], removed: Sequence[str], bookmark: dict[str, Any]
    ) -> None:
        added = [
            edge.Point(point_id(name), {DENSE: dense, SPARSE: _vector(sparse)}, payload)
            for name, dense, sparse, payload in points
        ]
        self._edge.update(edge.UpdateOperation.delete_points([*map(point_id, removed)]))
        self._edge.update(edge.UpdateOperation.upsert_points(added))
        self._edge.flush()
        self._edge.update(edge.UpdateOperation.upsert_points([edge.Point(BOOKMARK, {}, bookmark)]))
        self._edge.flush()

    def nearest(
        self, vector: list[float] | Sparse, narrowing: Narrowing, most: int
    ) -> dict[str, float]:
        query = edge.Query.Nearest(_vector(vector), SPARSE if isinstance(vector, Sparse) else DENSE)
        fields, choices = ["name", "status", "repository"], narrowing.choices.items()

        def best(count: int, only: edge.Filter | None) -> list[tuple[Mapping[str, Any], float]]:
            request = edge.QueryRequest(count, query=query, filter=only, with_payload=fields)
            return [(hit.payload or {}, hit.score) for hit in self._edge.query(request)]

        # A filter that most points pass costs more than the search itself, so it is tried last.
        if _is_broad(narrowing):
            hits = best(asked := most * 3 // 2, None)
            passing = [hit for hit in hits if all(hit[0][key] in some for key, some in choices)]
            if len(passing) >= most or len(hits) < asked:
                return {own["name"]: score for own, score in passing[:most]}
        return {own["name"]: score for own, score in best(most, _filter(narrowing))}


def _answer(shard: Shard, method: str, arguments: Sequence[object]) -> tuple[object, str | None]:
    try:
        return getattr(shard, method)(*arguments), None
    except BaseException as error:  # noqa: BLE001 - a panic of Edge's is of no narrower kind
        return None, str(error)


if __name__ == "__main__":
    served = Shard(Path(sys.argv[1]))
    with contextlib.suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):  # the hub is gone
        while True:
            pickle.dump(_answer(served, *pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
