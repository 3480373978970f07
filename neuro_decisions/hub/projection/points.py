"""A decision as Qdrant holds it, and what the hub needs of a Qdrant."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol

from neuro_decisions.hub.places import LONGEST_TERM, place_terms
from neuro_decisions.model.decision import Decision
from neuro_decisions.search.passages import as_prose, passage

DENSE, SPARSE = "meaning", "words"
DIMENSIONS = 384
KEYWORD_FIELDS = ("repository", "status", "source", "author", "places")
BOOKMARK = 0  # the id of a point with no vectors, whose payload says how far the log was read

_LONGEST_WORDS = 6_000


class Projected(NamedTuple):
    passage: str
    words: str
    payload: dict[str, Any]


class Sparse(NamedTuple):
    indices: list[int]
    values: list[float]


class Encoded(NamedTuple):
    name: str
    dense: list[float]
    sparse: Sparse
    payload: dict[str, Any]


class Narrowing(NamedTuple):
    choices: Mapping[str, list[str]]  # each of these fields has one of its values
    since: int | None
    until: int | None


class VectorIndex(Protocol):
    shared: bool  # whether other replicas write to it too

    def bookmark(self) -> Mapping[str, Any] | None:
        """None for one that is new, or was lost."""

    def reset(self) -> None: ...

    def write(
        self, points: Sequence[Encoded], removed: Sequence[str], bookmark: dict[str, Any]
    ) -> None:
        """The bookmark is kept only once the rest is."""

    def nearest(
        self, vector: list[float] | Sparse, narrowing: Narrowing, most: int
    ) -> dict[str, float]:
        """Names with their scores, the best first."""

    def close(self) -> None: ...


def point_id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name))


def seconds_of(date: str | None) -> int:
    """0 for none. A bare day is taken at noon, which is that day nearly everywhere."""
    try:
        moment = datetime.fromisoformat(f"{date}T12" if len(date or "") == 10 else date or "")
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return 0


def point_of(decision: Decision, words: Sequence[str]) -> Projected:
    payload = {
        "name": decision.reference,
        "repository": decision.repository,
        "status": decision.status,
        "source": decision.source,
        "author": (decision.author or "")[:LONGEST_TERM],
        "moment": seconds_of(decision.date),
        "places": sorted(place_terms(decision)),
    }
    return Projected(as_prose(passage(decision)), " ".join(words)[:_LONGEST_WORDS], payload)
