"""The text that stands for each decision, and which of those have a vector in the cache."""

import hashlib
from collections.abc import Iterable, Mapping

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.passages import passage
from neuro_decisions.search.semantic.model_home import SHA256, WEIGHTS
from neuro_decisions.store.index.records import read_records


def passages_of(ws: Workspace, ids: Iterable[str]) -> dict[str, str]:
    stated = read_records(ws.index, ids).items()
    return {one: max((passage(record) for _, record in said), key=len) for one, said in stated}


def key_of(text: str) -> str:
    """By content, so that an edit is encoded anew and a rebase or a return to a branch is not."""
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
    return f"vector {SHA256[WEIGHTS][:8]} {digest}"


def lacking(ws: Workspace, passages: Mapping[str, str]) -> dict[str, str]:
    """The passages that have no vector yet, by their keys."""
    keyed = {key_of(text): text for text in passages.values()}
    kept = ws.cache.get(list(keyed))
    return {key: text for key, text in keyed.items() if key not in kept}
