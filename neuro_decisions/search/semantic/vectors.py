"""How near each decision is to a question. Vectors are made once, and kept in the cache."""

import base64
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.passages import as_prose
from neuro_decisions.search.semantic.encoder import Vector, encoder
from neuro_decisions.search.semantic.kept_vectors import key_of

_MOST_THREADS = 8
_BATCH = 200  # an interruption loses no more than this


def _packed(vector: Vector) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def vectors_of(
    ws: Workspace, passages: Mapping[str, str], threads: int = _MOST_THREADS
) -> list[str]:
    """Packed, in the order of the passages. Those that are not kept yet are made."""
    wanted = [key_of(text) for text in passages.values()]
    texts, kept = dict(zip(wanted, passages.values(), strict=True)), ws.cache.get(wanted)
    keys, done = [key for key in texts if key not in kept], 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, threads)) as pool:
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            vectors = pool.map(encoder().encode, [as_prose(texts[key]) for key in batch])
            for key, vector in zip(batch, vectors, strict=True):
                kept[key] = _packed(vector)
                ws.cache.put({key: kept[key]})
                ws.progress("Encoding decisions", done := done + 1, len(keys))
            ws.cache.save()
    return [kept[key] for key in wanted]


def similarities(ws: Workspace, question: str, passages: Mapping[str, str]) -> dict[str, float]:
    """The cosine between the question and each of these passages, by id."""
    if not passages:
        return {}
    packed = b"".join(map(base64.b64decode, vectors_of(ws, passages)))
    matrix = np.frombuffer(packed, "<f2").reshape(len(passages), -1).astype(np.float32)
    return dict(
        zip(passages, (matrix @ encoder().encode(as_prose(question))).tolist(), strict=True)
    )
