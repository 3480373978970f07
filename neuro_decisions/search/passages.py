"""What of a decision is searched by meaning, and how that ranking joins the one by words."""

import re
from collections.abc import Iterable

from neuro_decisions.model.decision import Decision
from neuro_decisions.model.statements import Record
from neuro_decisions.model.text import storable

# Cosines. Unrelated text seldom reaches the first; the second trims the tail of a good answer.
LEAST_SIMILARITY = 0.2
WIDEST_GAP = 0.2

_LONGEST_PASSAGE = 2000  # characters; the model reads fewer
_MOST_CONTEXT = 450
_SECTIONS = ("Decision", "Context", "Consequences")
_FUSION = 10


def passage(said: Record | Decision) -> str:
    """The most telling first, as the end may be cut off."""
    subjects = said.stated if isinstance(said, Record) else said.subjects
    details = dict(said.details)
    sections = (details.get(key, "") for key in _SECTIONS)
    opening = (said.rationale, ", ".join(subjects[:10]), said.context[:_MOST_CONTEXT])
    parts = (*opening, *said.constraints, *said.rejected)
    unsaid = (text for text in sections if text not in said.rationale)
    return ". ".join(filter(None, (*parts, *unsaid)))[:_LONGEST_PASSAGE]


def as_prose(text: str) -> str:
    """`roundFee` and `round_fee` become words that the model knows."""
    text = storable(text[:_LONGEST_PASSAGE])
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", re.sub(r" \(#\d+\)|`", "", text))


def fuse(rankings: Iterable[Iterable[str]]) -> list[str]:
    """By reciprocal rank, since BM25 and cosines share no scale."""
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, one in enumerate(ranking, 1):
            scores[one] = scores.get(one, 0) + 1 / (_FUSION + rank)
    return sorted(scores, key=lambda one: -scores[one])
