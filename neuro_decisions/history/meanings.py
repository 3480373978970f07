"""How near each commit message is to a question. It needs the `semantic` extra and the model."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neuro_decisions.history.catalogue import batches
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.search.passages import as_prose
from neuro_decisions.search.semantic.encoder import encoder
from neuro_decisions.store.messages import MessageIndex

_MOST_THREADS = 8
_BATCH = 100
_MOST_UNASKED = 500  # vectors that are made for someone who did not ask for history


def _packed(passage: str) -> bytes:
    return encoder().encode(as_prose(passage)).astype("<f2").tobytes()


def _encode(ws: Workspace, index: MessageIndex, likely: Collection[str], patient: bool) -> None:
    lacking = sorted(index.without_vectors(), key=lambda commit: commit not in likely)
    if not patient and len(lacking) > _MOST_UNASKED:
        ws.warn(
            f"{counted(len(lacking), 'commit message')} can be found only by word as yet; "
            "`why --history QUESTION` reads their meaning, once"
        )
        lacking = [commit for commit in lacking if commit in likely]
    encoder()  # loaded once, and not by each thread
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for batch in batches(ws, "Encoding commit messages", lacking, _BATCH):
            passages = index.passages(batch)
            index.add_vectors(zip(passages, pool.map(_packed, passages.values()), strict=True))


def cosines(
    ws: Workspace, index: MessageIndex, question: str, likely: Collection[str], *, patient: bool
) -> dict[str, float]:
    """By commit. Missing vectors are made: those of the `likely` first, and all if `patient`."""
    _encode(ws, index, likely, patient)
    if not (vectors := index.vectors()):
        return {}
    matrix = np.frombuffer(b"".join(vectors.values()), "<f2").reshape(len(vectors), -1)
    return dict(zip(vectors, (matrix @ encoder().encode(as_prose(question))).tolist(), strict=True))
