"""How near each decision is to a question. Vectors are made once, and kept in the index."""

import base64
import hashlib
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.passages import as_prose
from neuro_decisions.search.semantic.encoder import Encoder, Vector, encoder
from neuro_decisions.search.semantic.model_files import VERSION

_MOST_THREADS = 8
_BATCH = 200  # an interruption loses no more than this


def _key(passage: str) -> str:
    """By content, so that an edit is encoded anew and a rebase or a return to a branch is not."""
    digest = hashlib.sha256(passage.encode(errors="replace")).hexdigest()[:32]
    return f"vector {VERSION} {digest}"


def _packed(vector: Vector) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def _encode_missing(ws: Workspace, model: Encoder, passages: Mapping[str, str]) -> dict[str, str]:
    made: dict[str, str] = {}
    keys = list(passages)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            vectors = pool.map(model.encode, [as_prose(passages[key]) for key in batch])
            for key, vector in zip(batch, vectors, strict=True):
                made[key] = _packed(vector)
                ws.progress("Encoding decisions", len(made), len(keys))
            ws.cache.put({key: made[key] for key in batch})
            ws.cache.save()
    return made


def similarities(ws: Workspace, question: str, passages: Mapping[str, str]) -> dict[str, float]:
    """The cosine between the question and each of these passages, by id."""
    if not passages:
        return {}
    model = encoder()
    keys = {one: _key(passage) for one, passage in passages.items()}
    kept = ws.cache.get(list(keys.values()))
    kept |= _encode_missing(ws, model, {k: passages[i] for i, k in keys.items() if k not in kept})
    packed = b"".join(base64.b64decode(kept[key]) for key in keys.values())
    matrix = np.frombuffer(packed, "<f2").reshape(len(keys), -1).astype(np.float32)
    return dict(zip(keys, (matrix @ model.encode(as_prose(question))).tolist(), strict=True))
