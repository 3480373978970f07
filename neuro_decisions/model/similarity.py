"""Whether two rationales say the same thing, by the words that they share."""

import re
import unicodedata
from itertools import groupby

from neuro_decisions.model.text import is_unspaced

NEAR_DUPLICATE = 0.75

_FILLER = frozenset(
    "a an the and or of to in on at for by with as is are be been was were it its this that "  # noqa: SIM905
    "these we our us will shall should must would use uses used using adopt choose chose chosen "
    "option decided all so do does".split()
)
# Left as text: a hook compiles only those that it comes to use.
_WORD = r"[^\W_]+[+#]*"
_ENDING = r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$"
_REASON = r"(?i)\b(?:because|since|so that)\b| [—–|-] |[.;](?:\s|$)"
_CONTRAST = (
    r"(?i)\b(?:instead of|rather than|over|not|never|no|without|avoid\w*|stop\w*|drop\w*|remov\w+"
    r"|away from|in place of|in favou?r of|don['’]t)\b"
)
_SWAP = (
    r"(?i)\b(?:replac\w+ (.{1,200}?) (?:with|by)"
    r"|(?:mov|migrat|switch)\w* (?:\w+ )?from (.{1,200}?) to)\b"
)


def telling_words(text: str) -> list[str]:
    """The words that carry meaning; pairs of characters, in a script without spaces."""
    words: list[str] = []
    for word in re.findall(_WORD, unicodedata.normalize("NFKC", text).casefold()):
        for unspaced, run in [(False, word)] if word.isascii() else _runs(word):
            pairs = (run[at : at + 2] for at in range(max(len(run) - 1, 1)))
            words += pairs if unspaced else [run]
    return [word for word in words if word not in _FILLER]


def _runs(word: str) -> list[tuple[bool, str]]:
    return [(unspaced, "".join(run)) for unspaced, run in groupby(word, is_unspaced)]


def terms(text: str) -> frozenset[str]:
    """Its telling words, less their endings."""
    stem = re.compile(_ENDING).sub
    return frozenset(stem("", word) for word in telling_words(text))


def chosen_part(text: str) -> str:
    """What a rationale picks: its first clause, without its reason or what it turns down."""
    clause = re.sub(_SWAP, "", re.split(_REASON, text, maxsplit=1)[0])
    return re.split(_CONTRAST, clause, maxsplit=1)[0]


def option_name(option: str) -> str:
    """An alternative without its label or the reason that follows it."""
    unlabelled = re.sub(r"(?i)^(?:(?:option|alternative) #?\w{1,2}\b|\d+\.)\W*", "", option)
    return re.split(r": | \(|\|", re.split(_REASON, unlabelled, maxsplit=1)[0], maxsplit=1)[
        0
    ].strip()


def _sides(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its terms, and those of them that it speaks against."""
    against = [" ".join(filter(None, swap)) for swap in re.findall(_SWAP, text)]
    for clause in re.split(_REASON, text):
        against += re.split(_CONTRAST, clause, maxsplit=1)[1:]
    return terms(text), terms(" ".join(against))


def similarity(one: str, other: str) -> float:
    """From 0 to 1. "A, not B" and "B, not A" share every word, and are not alike."""
    (ours, we_oppose), (theirs, they_oppose) = _sides(one), _sides(other)
    if not ours or not theirs:
        return float(one.casefold().split() == other.casefold().split())
    agreed = (ours & theirs) - (we_oppose ^ they_oppose)
    return len(agreed) / len(ours | theirs)


def closeness(one: str, other: str) -> float:
    """The similarity of two rationales, or of their titles, or of their reasons.

    The same choice with its reason reworded is still the same choice.
    """
    return max(similarity(a, b) for a in readings(one) for b in readings(other))


def readings(rationale: str) -> list[str]:
    parts = re.split(r" — |,? because ", rationale, maxsplit=1)
    if len(parts) == 1:
        return parts
    head, rest = parts
    # A few words of reason, such as "it is faster", are shared by unrelated decisions.
    return [rationale, head, *([rest] if len(terms(rest)) >= 6 else [])]
