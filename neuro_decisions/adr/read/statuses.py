"""A status as people type it."""

import re

from neuro_decisions.adr.read.translation import in_english
from neuro_decisions.model.decision import ACTIVE, DEPRECATED, PROPOSED, SUPERSEDED

REPLACED = (
    r"(?:super[sc]ee?ded|obsoleted(?= by)"
    r"|replaced(?= (?:by|with|on|in|since)\b|[*_]*\s*(?:$|[\d(,.;:—–|/→-])))"
)
PARTLY = r"(?:part(?:ial)?ly|in part|partial)"

_WORDS = {
    SUPERSEDED: REPLACED,
    DEPRECATED: "deprecated|rejected|reverted|withdrawn|abandoned|obsolete|declined|retired"
    "|cancell?ed|not (?:accepted|approved|adopted)|obsoleted|outdated|inactive|archived|dropped"
    "|discarded|discontinued|revoked|rescinded|retracted|reversed|overturned|refused|denied"
    "|no longer (?:active|valid|applies|applicable|relevant|in (?:use|force|effect))",
    ACTIVE: "(?<!not[ -])(?<!not yet )(?:accepted|approved|active|adopted|decided|implemented"
    "|agreed|final|done|amended|ratified|resolved|completed|confirmed|finali[sz]ed|enacted"
    "|provisional|in (?:use|force|effect))",
    PROPOSED: "(?:pending|awaiting|needs) (?:approval|review|decision)|pending|awaiting"
    "|proposed|proposal|draft|on[ -]hold|(?:in |under )?(?:review|discussion)"
    "|(?:in|under) (?:consideration|evaluation|investigation)|drafting|submitted|suggested|^open$"
    "|undecided|deferred|postponed|wip|tbd|rfc|(?:not yet|to be) (?:accepted|approved|decided)",
}
# Of several that a record has been through, the one latest in a decision's life stands.
LATEST_FIRST = tuple(_WORDS)

WORD = re.compile(
    "|".join(rf"(?<![^\W_])(?P<{status}>{words})(?![^\W_])" for status, words in _WORDS.items()),
    re.IGNORECASE,
)
WIKI_LINK = re.compile(r"\[\[(?P<wiki>[^\[\]\n]++)\]\](?!\()")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_NOISE = re.compile(r"~~[^~]*~~|<!--.*?(?:-->|$)|<[^<>]*>|:[a-z_]+:|[*_`]", re.DOTALL)
_CLAUSE = re.compile(r"[,;(—–·|→>\n]|\.(?!\d)| - ")
# Where the next step of a history on one line starts: after an arrow, or with its date.
_DATED = rf"(?:then |later )?(?:{'|'.join(_WORDS.values())})(?: on| in)?\W{{1,2}}\d{{4}}"
_STEP = re.compile(rf"→|->|=>|[,;.·] (?={_DATED})(?![^()]{{0,200}}\))")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_WHOLLY_REPLACED = re.compile(
    r"(?:(?!§)[\W\d])*(?:(?:and|but|then|now|later|since|fully|this|adr|decision|record|is|was|it"
    rf"|has|been|currently|accepted|deprecated|status)\W+)*{REPLACED}(?! {PARTLY})"
    r"(?! (?:parts?|sections?|records|adrs|decisions|text|advice)\b)"
)
_IN_PART = re.compile(
    rf"{REPLACED} by \S+(?: \d+)?[ ,(—–-]+(?:{PARTLY}|only (?:its|sections?|parts?))\b"
)
_LEADS_UP = re.compile(
    r"(?:[\W\d]|\b(?:x|this|the|adr|decision|record|is|was|it|has|been|now|still|currently|status"
    r"|link|\w+ly)\b)*+"
)
_ALONE = re.compile(r"\W*$|\W*\d|\s*[,.(—–-]| (?:by|on|in|as of|since)\b")


def _cleaned(text: str) -> str:
    def label(link: re.Match[str]) -> str:  # another record's title says nothing of this one
        return link[1] if WORD.fullmatch(link[1].removesuffix(" by")) else "link"

    text = WIKI_LINK.sub("link", _IMAGE.sub("", in_english(text)))
    if _is_menu(text.replace("*", "")) and len(marked := _BOLD.findall(text)) == 1:
        text = marked[0]  # Proposed | **Accepted** | Deprecated
    return " ".join(_NOISE.sub("", _LINK.sub(label, text)).lower().split())


def _is_menu(text: str) -> bool:
    choices = re.split(r"[|/]", text)
    return sum(bool(WORD.fullmatch(re.sub(r"^\W+|\W+$", "", one))) for one in choices) >= 3


def status_of(text: str) -> str | None:
    """What a status line says, or None when it names no status."""
    steps = _STEP.split(_cleaned(text))
    text = next((step for step in reversed(steps) if WORD.search(step)), "")
    if not _IN_PART.search(text) and any(map(_WHOLLY_REPLACED.match, _CLAUSE.split(text))):
        return SUPERSEDED
    found = WORD.search(text)
    if not found:
        return None
    return ACTIVE if found.lastgroup == SUPERSEDED else found.lastgroup


def is_known(text: str) -> bool:
    """False also where ACTIVE rests on a stray word: "Parked until the final review"."""
    status = status_of(text)
    if status != ACTIVE:
        return status is not None
    clauses = _CLAUSE.split(_cleaned(text))
    found = ((clause, word) for clause in clauses if (word := WORD.search(clause)))
    return any(
        _LEADS_UP.fullmatch(re.sub("[^ -~]", " ", clause[: word.start()]))
        or word.lastgroup == SUPERSEDED  # in part
        for clause, word in found
    )


def speaks_of_the_whole(before: str) -> bool:
    """Whether a "superseded" after this text is said of the record, and not of a part of it."""
    clause = _CLAUSE.split(_IMAGE.sub("", before[-400:])[-200:])[-1]
    return status_of(f"{clause} superseded") == SUPERSEDED


def opens_with_status(text: str) -> bool:
    """Whether a line states a status, as opposed to prose that happens to hold such a word."""
    text = _cleaned(text)
    found = WORD.search(text)
    if _WHOLLY_REPLACED.match(text):
        return True
    if not found or found[0] == "amended":
        return False
    if re.search(r"[^\W\d]", text[: found.start()].replace("[x]", "")):
        return False
    return bool(_ALONE.match(text, found.end()))


def is_placeholder(text: str) -> bool:
    """Whether this is a template's list of the statuses to choose from."""
    stated, bracket, _ = (text := _cleaned(text)).partition("(")
    return _is_menu(stated if bracket and WORD.search(stated) else text)
