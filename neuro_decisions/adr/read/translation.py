"""A status line in another language, put into the English that the other rules read."""

import re
from collections.abc import Iterator
from functools import cache
from unicodedata import normalize

from neuro_decisions.adr.languages import LANGUAGES, everywhere, listed, unaccented
from neuro_decisions.model.identity import QUALIFIED

_STATUSES = ("superseded", "proposed", "deprecated", "rejected", "accepted")
_MEANINGS = ("amended by", "superseded by", "supersedes", *_STATUSES, "partly", "section")
_LINK = "\ue000"  # stands in for one, so that its title is not translated
_LINKS = re.compile(
    r"\[\[[^\[\]\n]*+\]\]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\](?:\([^()]*+\)|\[[^\[\]]*+\])"
    f"|{QUALIFIED}"
    r"|[a-z]++://[^\s<>()]++|\[?ADR[-_ #]{0,2}[0-9]{1,6}\]?|`?\b0[0-9]{2,3}\b[\w.-]*+`?|\ue000",
    re.IGNORECASE,
)
_SOME_LINKS = rf"[ *_]*+{_LINK}(?:[ *_,、和与と]*+(?:und )?{_LINK})*+[ *_]*+"
_LETTER = "a-zà-ÿ"
_EDGE = rf"(?:(?<![{_LETTER}])|(?![{_LETTER}]))"  # not within a word, in a script that has spaces
_PUNCTUATION = str.maketrans("（）；，。：、／｜", "();,.:,/|")


def any_of(phrases: list[str]) -> str:
    """A pattern for them, with or without their accents."""
    spelt = "|".join(sorted(phrases, key=len, reverse=True))
    return re.sub("[à-ÿ]", lambda letter: f"[{letter[0]}{unaccented(letter[0])}]", spelt)


@cache
def _phrase() -> re.Pattern[str]:
    meanings = "|".join(f"({any_of(everywhere('phrases', one))})" for one in _MEANINGS)
    lead = rf"(?:(?:{any_of(everywhere('phrases', 'this'))}){_EDGE} ?){{0,3}}"
    pattern = f"{_EDGE}{lead}(?:{meanings}){_EDGE}".replace("@", _SOME_LINKS)
    return re.compile(pattern, re.IGNORECASE)


def _english(phrase: re.Match[str]) -> str:
    links = ", ".join(_LINK * phrase[0].count(_LINK))
    words = f"{_MEANINGS[(phrase.lastindex or 0) - 1]} {links}".strip()
    before = " " if phrase.string[: phrase.start()][-1:].isalnum() else ""
    after = phrase.string[phrase.end() : phrase.end() + 1]
    return f"{before}{words}{' ' if after.isalnum() or after == _LINK else ''}"


def in_english(text: str) -> str:
    """Its links stay as they are, and in their order; so does what is not known."""
    links = iter(_LINKS.findall(text))
    words = normalize("NFC", _LINKS.sub(_LINK, text)).translate(_PUNCTUATION)
    words = _phrase().sub(_english, words)
    words = re.sub(rf"(?<=[^\x00-\x7f])(?={_LINK})|(?<={_LINK})(?=[^\x00-\x7f])", " ", words)
    return re.sub(_LINK, lambda _: next(links), words)


def _words_for(status: str) -> Iterator[tuple[str, str]]:
    for language in LANGUAGES:
        phrases = language["phrases"]
        known = [word for meaning in _STATUSES for word in listed(phrases[meaning])]
        yield f"{_EDGE}(?:{any_of(known)}){_EDGE}", listed(phrases[status])[0]


def in_its_language(text: str, status: str) -> tuple[re.Match[str], str] | None:
    """The status word in `text`, if it is not English, and what its language calls `status`."""
    choices = _words_for(status) if status in _STATUSES else ()
    found = [(old, new) for known, new in choices if (old := re.search(f"(?i){known}", text))]
    return min(found, key=lambda pair: (pair[0].start(), -pair[0].end()), default=None)
