"""A Qdrant server, which all replicas share."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from qdrant_client import QdrantClient, models

from neuro_decisions.errors import DecisionsError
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

COLLECTION = "neuro-decisions"
_SECONDS = 5


def connect(url: str) -> QdrantClient:
    """Makes no request, so a hub starts while Qdrant is down."""
    if not url.startswith(("http://", "https://")):
        raise DecisionsError("--qdrant takes an address such as http://127.0.0.1:6333")
    key = os.environ.get("QDRANT_API_KEY") or None
    try:
        return QdrantClient(url=url, api_key=key, timeout=_SECONDS, check_compatibility=False)
    except ValueError as error:
        raise DecisionsError(f"--qdrant is not a valid address: {error}") from None


def _vector(vector: list[float] | Sparse) -> list[float] | models.SparseVector:
    return models.SparseVector(**vector._asdict()) if isinstance(vector, Sparse) else vector


def _filter(narrowing: Narrowing) -> models.Filter:
    choices, since, until = narrowing
    must: list[models.Condition] = [
        models.FieldCondition(key=key, match=models.MatchAny(any=values))
        for key, values in choices.items()
    ]
    if since is not None:
        must.append(models.FieldCondition(key="moment", range=models.Range(gte=since, lte=until)))
    return models.Filter(must=must)


class RemoteQdrant:
    shared = True

    def __init__(self, client: QdrantClient) -> None:
        self._client = client

    def bookmark(self) -> Mapping[str, Any] | None:
        if not self._client.collection_exists(COLLECTION):
            return None
        found = self._client.retrieve(COLLECTION, [BOOKMARK])
        return found[0].payload if found else None

    def reset(self) -> None:
        if self._client.collection_exists(COLLECTION):
            self._client.delete_collection(COLLECTION)
        self._client.create_collection(
            COLLECTION,
            {DENSE: models.VectorParams(size=DIMENSIONS, distance=models.Distance.DOT)},
            {SPARSE: models.SparseVectorParams(modifier=models.Modifier.IDF)},
        )
        kinds = dict.fromkeys(KEYWORD_FIELDS, models.PayloadSchemaType.KEYWORD)
        for field, kind in (kinds | {"moment": models.PayloadSchemaType.INTEGER}).items():
            self._client.create_payload_index(COLLECTION, field, kind)

    def write(
        self, points: Sequence[Encoded], removed: Sequence[str], bookmark: dict[str, Any]
    ) -> None:
        added = [
            models.PointStruct(
                id=point_id(name), vector={DENSE: dense, SPARSE: _vector(sparse)}, payload=payload
            )
            for name, dense, sparse, payload in points
        ]
        if removed:
            gone = models.PointIdsList(points=[*map(point_id, removed)])
            self._client.delete(COLLECTION, gone, wait=True)
        if added:
            self._client.upsert(COLLECTION, added, wait=True)
        last = models.PointStruct(id=BOOKMARK, vector={}, payload=bookmark)
        self._client.upsert(COLLECTION, [last], wait=True)

    def nearest(
        self, vector: list[float] | Sparse, narrowing: Narrowing, most: int
    ) -> dict[str, float]:
        hits = self._client.query_points(
            COLLECTION,
            _vector(vector),
            using=SPARSE if isinstance(vector, Sparse) else DENSE,
            query_filter=_filter(narrowing),
            limit=most,
            with_payload=["name"],
        )
        return {hit.payload["name"]: hit.score for hit in hits.points if hit.payload}

    def close(self) -> None:
        self._client.close()
