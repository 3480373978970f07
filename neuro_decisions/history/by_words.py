"""The commits whose messages answer a question, each with a score."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.history.candidates import OrdinaryCommit, Scored, ordinary
from neuro_decisions.history.catalogue import catch_up
from neuro_decisions.history.survival import changes_of, surviving
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.semantic import model_home
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.index.fulltext import search_terms
from neuro_decisions.store.messages import DamagedMessages, MessageIndex, message_index

_LIKELY = 100  # matches by word that get a vector before any other
_SHORTLIST = 30  # those whose messages and code are read
_MOST_WORDS = 32

# A message bears on a question if it has this share of its words, weighed by their rarity;
_LEAST_COVERAGE = 0.3
# or, with the model, if its cosine plus so much of that share reaches the floor.
_COVERAGE_FOR_COSINE, _LEAST_NEARNESS = 0.5, 0.5
_LEAST_COSINE_ALONE = 0.6

# What is left of the score of a commit whose code is all gone, that keeps house, or that changed
# only tests and documents.
_GONE, _HOUSEKEEPING, _NO_CODE = 0.7, 0.7, 0.5
_FULL_MESSAGE = 40  # words


class _Worded(NamedTuple):
    bm25: Mapping[str, float]
    coverage: Mapping[str, float]  # of those with two words in common, or the only one asked


def _by_word(index: MessageIndex, words: list[str]) -> _Worded:
    bm25: dict[str, float] = {}
    covered: dict[str, float] = {}
    counts: Counter[str] = Counter()
    size, whole = index.size(), 0.0
    terms = search_terms(" ".join(words))
    for term in terms:
        matches = index.matches(term)
        rarity = math.log(1 + (size + 1) / max(len(matches), 1))
        whole += rarity
        counts.update(matches.keys())
        for commit, score in matches.items():
            bm25[commit] = bm25.get(commit, 0) + score
            covered[commit] = covered.get(commit, 0) + rarity
    enough = min(len(terms), 2)
    coverage = {c: covered[c] / whole for c, count in counts.items() if count >= enough}
    return _Worded(bm25, coverage)


def _bearing(ws: Workspace, question: str, words: list[str], patient: bool) -> dict[str, float]:
    """How well each message fits, for those that fit at all. Some may be of other branches."""
    with message_index(ws.repo.status_folder, ws.wait) as index:
        catch_up(ws, index)
        bm25, coverage = _by_word(index, words)
        best = max(bm25.values(), default=1)
        fits = {
            c: share + bm25[c] / best for c, share in coverage.items() if share >= _LEAST_COVERAGE
        }
        if len(words) < 2 or not model_home.serves_recall(ws.settings):
            return fits
        from neuro_decisions.history.meanings import cosines

        likely = set(heapq.nlargest(_LIKELY, bm25, key=bm25.__getitem__))
        try:
            near = cosines(ws, index, question, likely, patient=patient)
        except DecisionsError as error:  # the model is damaged
            ws.warn(str(error))
            return fits
    nearness = {c: cosine + _COVERAGE_FOR_COSINE * coverage.get(c, 0) for c, cosine in near.items()}
    return {
        commit: value**2
        for commit, value in nearness.items()
        if value >= (_LEAST_NEARNESS if commit in coverage else _LEAST_COSINE_ALONE)
    }


def _tells(commit: OrdinaryCommit) -> float:
    """A short message matches well and explains little."""
    fullness = math.pow(min(commit.length / _FULL_MESSAGE, 1), 0.3)
    return fullness * (1 + 0.3 * commit.strength) * (_HOUSEKEEPING if commit.keeps_house else 1)


def answering(
    ws: Workspace, words: list[str], question: str, limit: int, *, patient: bool
) -> Scored:
    """Only one who is `patient` waits for the vectors of a whole history."""
    if not (words := words[:_MOST_WORDS]):
        return []
    try:
        fits = _bearing(ws, question, words, patient)
    except DamagedMessages:
        fits = _bearing(ws, question, words, patient)
    reached = (commit for commit in fits if commit in ws.graph)
    shortlist = heapq.nlargest(max(_SHORTLIST, limit), reached, key=lambda c: (fits[c], c))
    commits = ordinary(ws, shortlist)
    shares, changes = surviving(ws, commits), changes_of(ws, commits)
    scored = []
    for name, commit in commits.items():
        standing = _GONE + (1 - _GONE) * math.sqrt(shares.get(name, 0.25))
        is_code = any(role_of(change.path) == SOURCE for change in changes.get(name, ()))
        scored.append(
            (fits[name] * standing * _tells(commit) * (1 if is_code else _NO_CODE), commit)
        )
    return scored
