"""Search across repositories: Qdrant proposes, and the database decides."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from neuro_decisions.hub.database import change_log
from neuro_decisions.hub.database.edges import edges_near
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import MOST_TRIED, Strainer
from neuro_decisions.hub.projection.keeper import Keeper, Nearest, Unavailable
from neuro_decisions.hub.words import terms_of
from neuro_decisions.hub_client.wire import MOST_ANSWERS, Shape
from neuro_decisions.search.passages import LEAST_SIMILARITY, WIDEST_GAP, fuse
from neuro_decisions.search.query import HYBRID, KEYWORD, TERMS_OF_A_QUESTION

_DEPTH = 50
_LATE = "the hub's search index is catching up, so the newest changes are found only by keyword"
_GAVE_UP = f"the path was tried on the first {MOST_TRIED:,} decisions; start it with a folder"


class Ranked(NamedTuple):
    names: list[str]
    mode: str
    note: str = ""
    loose: bool = False  # each has only some of the words
    cosines: Mapping[str, float] = {}


def _by_keyword(strainer: Strainer, text: str, most: int, fewest_terms: int) -> Ranked:
    exact = strainer.with_words(text, most, any_word=False)
    if exact or len(terms_of(text)) < fewest_terms:
        return Ranked(exact, KEYWORD)
    return Ranked(strainer.with_words(text, most, any_word=True), KEYWORD, loose=True)


def _fused(near: Nearest, exact: Sequence[str], passes: Callable[[str], bool]) -> list[str]:
    cosines = {n: cosine for n, cosine in near.by_meaning.items() if passes(n)}
    floor = max(LEAST_SIMILARITY, max(cosines.values(), default=0) - WIDEST_GAP)
    by_meaning = (name for name, cosine in cosines.items() if cosine >= floor)
    return fuse((exact, by_meaning, filter(passes, near.by_words)))


def _projected(keeper: Keeper, strainer: Strainer, text: str, mode: str, most: int) -> Ranked:
    head, depth = change_log.latest(strainer.lens.db), max(most, _DEPTH)
    near = keeper.nearest(head, text, strainer.narrowing, depth * 4 if strainer.has_glob else depth)
    near = near if mode == HYBRID else near._replace(by_words=[])
    # Qdrant may lack it, may have filled its places with others, and knows no phrase or prefix.
    needs_keywords = mode == HYBRID and (strainer.has_glob or '"' in text or "*" in text)
    exact = _by_keyword(strainer, text, depth, 2).names if near.is_late or needs_keywords else []
    names = _fused(near, exact, bool)[:most]
    # Mostly all pass, and the hits that did not make the answer need no checking.
    deciding = {*names, *islice(near.by_meaning, 1)}
    if len(strainer.admitted(deciding)) < len(deciding):
        passing = set(strainer.admitted([*near.by_meaning, *near.by_words]))
        names = _fused(near, exact, passing.__contains__)[:most]
    return Ranked(names, mode, _LATE if near.is_late else "", cosines=near.by_meaning)


def _ranked(keeper: Keeper, strainer: Strainer, text: str, mode: str, most: int) -> Ranked:
    if not text.strip():
        return Ranked(strainer.newest(most), mode)
    if mode == KEYWORD:
        return _by_keyword(strainer, text, most, TERMS_OF_A_QUESTION)
    try:
        return _projected(keeper, strainer, text, mode, most)
    except Unavailable as cause:
        return _by_keyword(strainer, text, most, 2)._replace(note=f"answered by keyword: {cause}")


def search(keeper: Keeper, strainer: Strainer, text: str, mode: str, most: int) -> Ranked:
    found = _ranked(keeper, strainer, text, mode, most)
    notes = found.note, _GAVE_UP if strainer.gave_up else ""
    return found._replace(note="; ".join(filter(None, notes)))


def linked(
    lens: Lens, names: Collection[str], depth: int, statuses: Collection[str]
) -> dict[str, Shape]:
    """The decisions within `depth` links of these, each with the link that first reached it."""
    found: dict[str, Shape] = {}
    seen, latest = set(names), set(names)
    for distance in range(1, depth + 1):
        reached: dict[str, Shape] = {}
        for edge in edges_near(lens, latest) if latest else ():
            link = {"from": edge.source, "type": edge.type, "to": edge.target, "depth": distance}
            for end in {edge.source, edge.target} - seen if edge.resolved and edge.source else ():
                reached.setdefault(str(end), link)
        some = lens.load([*reached][: MOST_ANSWERS - len(found)])
        found |= {d.reference: reached[d.reference] for d in some if d.status in statuses}
        latest = {decision.reference for decision in some}
        seen |= latest
    return found
