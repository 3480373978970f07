"""Whether two rationales say the same thing, by the words that they share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from neuro_decisions.rules.model import Decision

NEAR_DUPLICATE = 0.75

_FILLER = frozenset(
    "a an the and or of to in on at for by with as is are be been was were it its this that "  # noqa: SIM905
    "these we our us will shall should must would use uses used using adopt choose chose chosen "
    "option decided all so do does".split()
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+[+#]*")
_REASON = re.compile(r"\b(?:because|since|so that)\b| [—–|-] |[.;](?:\s|$)", re.IGNORECASE)
_CONTRAST = re.compile(
    r"\b(?:instead of|rather than|over|not|never|no|without|avoid\w*|stop\w*|drop\w*|remov\w+"
    r"|away from|in place of|in favou?r of|don['’]t)\b",
    re.IGNORECASE,
)
_SWAP = re.compile(
    r"\b(?:replac\w+ (.+?) (?:with|by)|(?:mov|migrat|switch)\w+ (?:\w+ )?from (.+?) to)\b",
    re.IGNORECASE,
)


def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, less their endings; pairs of characters where unspaced."""
    found = set()
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        if re.match(f"[{_UNSPACED}]", word):
            found.update(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
        elif word not in _FILLER:
            found.add(re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word))
    return frozenset(found)


def chosen_part(text: str) -> str:
    """What a rationale picks: its first clause, without its reason or what it turns down."""
    clause = _SWAP.sub("", _REASON.split(text, maxsplit=1)[0])
    return _CONTRAST.split(clause, maxsplit=1)[0]


def option_name(option: str) -> str:
    """An alternative without its label or the reason that follows it."""
    unlabelled = re.sub(r"(?i)^(?:(?:option|alternative) #?\w{1,2}\b|\d+\.)\W*", "", option)
    return re.split(r": | \(|\|", _REASON.split(unlabelled, maxsplit=1)[0], maxsplit=1)[0].strip()


def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its terms, and those of them that it speaks against."""
    against = [" ".join(filter(None, swap)) for swap in _SWAP.findall(text)]
    for clause in _REASON.split(text):
        against += _CONTRAST.split(clause, maxsplit=1)[1:]
    return terms(text), terms(" ".join(against))


def similarity(one: str, other: str) -> float:
    """From 0 to 1. "A, not B" and "B, not A" share every word, and are not alike."""
    (ours, we_oppose), (theirs, they_oppose) = _sides(one), _sides(other)
    if not ours or not theirs:
        return float(one.casefold().split() == other.casefold().split())
    agreed = (ours & theirs) - (we_oppose ^ they_oppose)
    return len(agreed) / len(ours | theirs)


def near_duplicates(rationale: str, decisions: Iterable[Decision]) -> list[Decision]:
    """Those of `decisions` that say nearly what `rationale` says, the closest first.

    What stands before a dash, such as a title, is compared too: the same choice with its reason
    reworded is still the same choice.
    """
    words = terms(rationale)
    scored = []
    for decision in decisions:
        if words and words.isdisjoint(terms(decision.rationale)):
            continue
        pairs = ((a, b) for a in _readings(rationale) for b in _readings(decision.rationale))
        score = max(similarity(a, b) for a, b in pairs)
        if score >= NEAR_DUPLICATE:
            scored.append((score, decision))
    return [decision for _, decision in sorted(scored, key=lambda pair: (-pair[0], pair[1].id))]


def _readings(rationale: str) -> list[str]:
    head, dash, rest = rationale.partition(" — ")
    if not dash:
        return [rationale]
    # A few words of reason, such as "it is faster", are shared by unrelated decisions.
    return [rationale, head, *([rest] if len(terms(rest)) >= 6 else [])]
