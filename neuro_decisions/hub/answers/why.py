"""`why` across repositories: what a question names, or failing that what it describes."""

import re
from typing import NamedTuple

from neuro_decisions.dashboard.places import from_the_top
from neuro_decisions.graph.conflicts import flags
from neuro_decisions.hub.answers.related import named_by, troubles_of
from neuro_decisions.hub.answers.search import search
from neuro_decisions.hub.database.lens import Lens
from neuro_decisions.hub.database.selecting import Criteria, Strainer
from neuro_decisions.hub.projection.keeper import Keeper
from neuro_decisions.hub.words import words_of
from neuro_decisions.model.identity import QUALIFIED, without_qualified
from neuro_decisions.model.keys import question_keys
from neuro_decisions.model.paths import path_words
from neuro_decisions.recall import ranking
from neuro_decisions.recall.bearing import has_word
from neuro_decisions.recall.prompt import is_prose
from neuro_decisions.recall.rendering import Match
from neuro_decisions.recall.signals.by_name import filed_signals
from neuro_decisions.recall.why import LINES
from neuro_decisions.recall.words import of_prose
from neuro_decisions.search.query import HYBRID

_MOST_BY_PATH, _MOST_PATHS = 200, 3
_CONSIDERED, _MOST_DESCRIBED = 20, 5
# Cosines: enough with no word in common, and enough with two.
_SURELY_NEAR, _NEAR = 0.5, 0.35
_OF_ANY_QUESTION = ("anyone", "anybody", "somebody", "decide", "decided", "decision", "decisions")

Reasons = dict[str, tuple[str, ...]]  # by name, the best first


class Explained(NamedTuple):
    matches: list[Match]
    more: int
    mode: str
    note: str


def _named(lens: Lens, strainer: Strainer, text: str, home: str | None) -> Reasons:
    rest = without_qualified(text).strip()
    is_one_word = len(rest.split()) == 1
    outright = {
        name: (f"{typed} is its name",)
        for typed in (*re.findall(QUALIFIED, text), *([rest] if is_one_word else []))
        for name in strainer.admitted(named_by(lens, typed, home))
    }
    as_code = is_one_word and "/" not in rest
    keys = question_keys(rest, as_code=as_code)
    signals = filed_signals(keys, strainer.filed_under(keys), lens.total, as_code=as_code)
    return outright | {one.decision: one.because for one in ranking.candidates(signals)} | outright


def _by_path(lens: Lens, wanted: Criteria, text: str) -> Reasons:
    """A word with no slash may be anything, so an area that covers it says nothing."""
    at = re.fullmatch(LINES, text.strip())
    found: Reasons = {}
    for word in sorted(path_words(without_qualified(at[1] if at else text)))[:_MOST_PATHS]:
        if (path := from_the_top(word)) and ("/" in word or not text.split()[1:]):
            names = Strainer(lens, wanted._replace(path=path)).newest(_MOST_BY_PATH)
            governing = "/" in word
            for decision in sorted(lens.load(names), key=lambda one: not one.files):
                if governing or path in (*decision.files, decision.path):
                    found[decision.reference] = (f"it is about {path}",)
    return found


def _described(keeper: Keeper, strainer: Strainer, text: str) -> tuple[Reasons, str, str]:
    """A search always finds something, so each must have enough of the words or the meaning."""
    words = [word for word in of_prose(text) if word not in _OF_ANY_QUESTION]
    ranked = search(keeper, strainer, text.replace('"', " "), HYBRID, _CONSIDERED)
    found: Reasons = {}
    for published in strainer.lens.published(ranked.names) if words else ():
        name, own = published.decision.reference, f" {' '.join(words_of(published))}"
        shared = [word for word in words if has_word(own, word)]
        cosine = ranked.cosines.get(name, 0)
        is_worded = len(shared) >= min(len(words), 2)
        is_most = not ranked.cosines and len(shared) * 3 >= len(words) * 2
        is_all = len(shared) == len(words)
        if cosine >= _SURELY_NEAR or is_all or (is_worded and (is_most or cosine >= _NEAR)):
            found[name] = (f"it has the words: {', '.join(shared)}" if shared else "by meaning",)
    return dict([*found.items()][:_MOST_DESCRIBED]), ranked.mode, ranked.note


def why(
    keeper: Keeper, lens: Lens, wanted: Criteria, text: str, home: str | None, limit: int
) -> Explained:
    strainer, mode, note = Strainer(lens, wanted), HYBRID, ""
    named = _named(lens, strainer, text, home)
    found = named | _by_path(lens, wanted, text) | named
    is_loose = not found and is_prose(without_qualified(text))
    if is_loose:
        found, mode, note = _described(keeper, strainer, text)
    shown = lens.load([*found][:limit])
    said = flags(troubles_of(lens, [one.reference for one in shown]), shown)
    matches = [
        Match(one._replace(loose=is_loose), found[one.reference], said.get(one.reference, ""))
        for one in shown
    ]
    return Explained(matches, len(found) - len(shown), mode, note)
