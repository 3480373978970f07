"""Whether English prose gives a reason, or names a choice."""

import re

_PURPOSES = """
    allow avoid catch cut enable ensure guarantee guard help improve keep let limit make maintain
    match meet minimi[sz]e preserve prevent protect reduce retain satisfy save simplify spare speed
    stay stop support
"""
# Left as text: a hook compiles only those that it comes to use.
CAUSE = r"because|(?<!ever )(?<!have )(?<!has )(?<!long )since(?! (?:then|v?\d|commit|[0-9a-f]{7}))"
PURPOSE = rf"so that|in order to|so as to|to (?:{'|'.join(_PURPOSES.split())})"
CONTRAST = r"instead of|rather than|in favou?r of|as opposed to"

_HINTS = """
    so as given due owing thanks otherwise hence thus therefore lest else reason why per
    which must cannot can't won't would needs? requires? required requirement avoids avoiding
    prevents preventing keeps keeping saves allows ensures means lets too faster slower simpler
    cheaper safer smaller easier bc b/c unused disused obsolete redundant compatible
"""
_IN_OTHER_LANGUAGES = """
    weil denn damit da sonst wegen um parce car puisque afin pour sinon porque pues para pois
    perch[eé] poich[eé] omdat want zodat eftersom fordi ponieważ bo protože çünkü karena
"""
_QUALITY = r"for (?:\w+ ){0,2}(?:speed|safety|\w{3,}(?:ity|ness|ance|ency)|its|their)"
_AIM = r"to (?:fix|work|comply)"
# What follows a dash, a colon, a semicolon or a full stop is there to explain.
_SECOND_CLAUSE = r"(?:\s[-–|]+\s|—|[;:.]\s|\s\(|[-=]>|→)\s*\S+(?:\s+\S+)+"
_LONGEST_BARE_CHOICE = 20  # words


def prose(text: str) -> str:
    """With each backticked span made one neutral word."""
    return re.sub(r"`[^`]*`", "X", text)


def may_give_reason(rationale: str) -> bool:
    """False only for a bare choice. The benefit of any doubt goes to the author."""
    text = prose(rationale)
    if len(text.split()) > _LONGEST_BARE_CHOICE:
        return True
    if any(letter > "\u024f" and letter.isalpha() for letter in text):
        return True  # a script whose words we do not know
    words = "|".join(
        (CAUSE, PURPOSE, _AIM, _QUALITY, *_HINTS.split(), *_IN_OTHER_LANGUAGES.split())
    )
    return bool(re.search(rf"(?i)\b(?:{words})\b|{_SECOND_CLAUSE}", text))
