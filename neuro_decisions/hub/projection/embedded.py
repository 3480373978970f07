"""Qdrant Edge: the engine itself, in this process, in the hub's data folder.

Its shard is never optimised. That holds the interpreter for as long as it runs, which is minutes,
and an exact search is quick enough without it.
"""

import contextlib
import itertools
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import qdrant_edge as edge
from filelock import FileLock, Timeout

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


def _free_slot(home: Path) -> tuple[int, FileLock]:
    """One process can open a shard, so each hub that runs on one folder has its own."""
    for slot in itertools.count():
        with contextlib.suppress(Timeout):
            (lock := FileLock(home / f"{slot}.lock", thread_local=False)).acquire(blocking=False)
            break
    return slot, lock


def _vector(vector: list[float] | Sparse) -> list[float] | edge.SparseVector:
    return edge.SparseVector(*vector) if isinstance(vector, Sparse) else vector


def _filter(narrowing: Narrowing) -> edge.Filter:
    choices, since, until = narrowing
    must: list[Any] = [edge.FieldCondition(k, match=edge.MatchAny(v)) for k, v in choices.items()]
    if since is not None:
        must.append(edge.FieldCondition("moment", range=edge.RangeFloat(gte=since, lte=until)))
    return edge.Filter(must=must)


class EmbeddedQdrant:
    shared = False

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.slot, self._held = _free_slot(home)
        self._folder, self._lock = home / str(self.slot), threading.Lock()
        self._shard: edge.EdgeShard | None = None
        if self._folder.exists():
            with contextlib.suppress(OSError), self._using():  # it is then made again
                self._shard = edge.EdgeShard.load(str(self._folder))

    @contextlib.contextmanager
    def _using(self) -> Iterator[None]:
        """Edge raises a bare Exception, or on some damage a panic, which is not even that."""
        with self._lock:
            try:
                yield
            except (KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:
                raise OSError(f"{error}; `hub rebuild` makes {self._folder} again") from error

    def _open(self) -> edge.EdgeShard:
        if self._shard is None:
            raise OSError("there is no shard")
        return self._shard

    def _shut(self) -> None:
        shard, self._shard = self._shard, None
        if shard:
            shard.close()

    def bookmark(self) -> Mapping[str, Any] | None:
        found = []
        with contextlib.suppress(OSError), self._using():
            found = self._open().retrieve([BOOKMARK], True, False)
        return found[0].payload if found else None

    def reset(self) -> None:
        config = edge.EdgeConfig(
            vectors={DENSE: edge.EdgeVectorParams(DIMENSIONS, edge.Distance.Dot)},
            sparse_vectors={SPARSE: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
            wal_enabled=False,  # the database's log does that job
        )
        kinds = dict.fromkeys(KEYWORD_FIELDS, edge.PayloadSchemaType.Keyword)
        with self._using():
            self._shut()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            self._shard = edge.EdgeShard.create(str(self._folder), config)
            for field, kind in (kinds | {"moment": edge.PayloadSchemaType.Integer}).items():
                self._shard.update(edge.UpdateOperation.create_field_index(field, kind))

    def write(
        self, points: Sequence[Encoded], removed: Sequence[str], bookmark: dict[str, Any]
    ) -> None:
        added = [
            edge.Point(point_id(name), {DENSE: dense, SPARSE: _vector(sparse)}, payload)
            for name, dense, sparse, payload in points
        ]
        with self._using():
            shard = self._open()
            shard.update(edge.UpdateOperation.delete_points([*map(point_id, removed)]))
            shard.update(edge.UpdateOperation.upsert_points(added))
            shard.flush()
            shard.update(edge.UpdateOperation.upsert_points([edge.Point(BOOKMARK, {}, bookmark)]))
            shard.flush()

    def nearest(
        self, vector: list[float] | Sparse, narrowing: Narrowing, most: int
    ) -> dict[str, float]:
        query = edge.Query.Nearest(_vector(vector), SPARSE if isinstance(vector, Sparse) else DENSE)
        request = edge.QueryRequest(
            most, query=query, filter=_filter(narrowing), with_payload=["name"]
        )
        with self._using():
            hits = self._open().query(request)
        return {hit.payload["name"]: hit.score for hit in hits if hit.payload}

    def close(self) -> None:
        with self._using():
            self._shut()
        self._held.release()
