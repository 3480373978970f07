"""Finding, in the prose of a commit message, a decision that nobody wrote down as one."""

import re
from typing import NamedTuple

from neuro_decisions.authoring import backfill_worth as worth
from neuro_decisions.history.sentences import sentences
from neuro_decisions.trailers import reasons
from neuro_decisions.trailers.squashes import MessageSection, message_lines
from neuro_decisions.trailers.subject_line import plain_title

LOW, MEDIUM, HIGH = CONFIDENCES = ("low", "medium", "high")

_MOST_LINES = 400
_PLAIN_REASON = 0.35  # of `Sentence.strength`

_CAUSE = re.compile(rf"(?i)\b(?:{reasons.CAUSE}|the reason (?:is|for|why|being))\b")
_PURPOSE = re.compile(rf"(?i)\b(?:{reasons.PURPOSE}|otherwise)\b|, (?:as|so) \w")
_CONTRAST = re.compile(rf"(?i)\b(?:{reasons.CONTRAST})\b")
_DELIBERATE = re.compile(
    r"(?i)\b(?:(?:we|i)(?:'ve| have)? (?:decided|chose|chosen|opted|prefer|agreed)"
    r"|deliberately|intentionally|on purpose)\b"
)
# A cheap look that spares most messages the rest. It may only err towards yes.
MAY_EXPLAIN = re.compile(
    rb"(?i)because|since|instead\s+of|rather\s+than|in\s+favou?r|as\s+opposed|the\s+reason"
    rb"|so\s+that|in\s+order\s+to|to\s+(?:avoid|prevent)|decided|chose|opted|prefer|agreed"
    rb"|deliberately|intentionally|on\s+purpose"
)
_STRONG_PURPOSE = re.compile(r"(?i)\b(?:so that|in order to|to avoid|to prevent)\b")
# What went wrong has a cause too, but that is a diagnosis and not a choice.
_DIAGNOSIS = re.compile(
    r"(?i)\b(?:fail(?:s|ed|ing|ure)?|br(?:oke|oken|eaks|eakage)|crash\w*|segfault\w*|bug|leak\w*"
    r"|happen(?:s|ed)|occur(?:s|red)|caus(?:es|ed)|wrong(?:ly)?|incorrect(?:ly)?|unnoticed"
    r"|previously|currently|used to|earlier|accidentally|mistaken(?:ly)?|flak\w+"
    r"|was(?:n't)?|were(?:n't)?|did(?:n't| not)|had|could(?:n't| not))\b"
)
_ACTIONS = """
    add allow always avoid call change check convert create define delete disable do don't drop
    enable ignore introduce keep leave let let's limit make mark move never only pass pin prefer put
    read reject remove rename replace require restrict return run set skip split stop store switch
    teach treat turn use write
"""
_ACTING = re.compile(
    rf"(?i)(?:^|[,;:.] )(?:(?:so|and|instead|also|now|just|simply|then),? )*"
    rf"(?:{'|'.join(_ACTIONS.split())})\b"
    r"|\b(?:we|i)(?:'re|'m| are| am)? (?:now |also |only |can |should |must |have to |need to )?"
    r"(?:use|using|keep|do|don't|avoid|want|need|can't|cannot|leave)\b"
    r"|\bthis (?:changes|uses|keeps|removes|commit|patch|change|pr"
    r"|is (?:needed|required|necessary|done|safe|ok|okay|fine))\b"
    r"|\b(?:has to|have to|needs? to|must|should)\b"
    r"|^(?:using|removed|changed|moved|switched|replaced|kept)\b|\b(?:is|are) (?:changed|kept)\b"
)
_CHORE = re.compile(
    r"(?i)(?:revert|reapply|merge|bump|fixup!|squash!|wip\b|(?:chore|build)\(deps)|.*\btypos?\b"
)


class Inference(NamedTuple):
    title: str
    reason: str  # in the commit's own words
    confidence: str
    worth: float  # as far as its words tell


def _confidence(sentence: str) -> str | None:
    text = re.sub(r'"[^"]*"', "X", reasons.prose(sentence))
    cause, contrast = _CAUSE.search(text), _CONTRAST.search(text)
    deliberate, purpose = _DELIBERATE.search(text), _PURPOSE.search(text)
    marker = cause or _STRONG_PURPOSE.search(text) or contrast or deliberate
    if not marker or text.endswith(("?", "…")):
        return None
    if _DIAGNOSIS.search(text[: marker.start()].rpartition(". ")[2]):
        return None
    acting = deliberate or _ACTING.search(text)
    # After a colon comes a list or some output, where the rest of the reason is.
    if acting and (cause or purpose) and not text.endswith(":"):
        return HIGH if contrast or deliberate else MEDIUM
    return LOW if cause or contrast else None


def _own_text(section: MessageSection, message: str) -> str:
    """The message, less what belongs to its other sections."""
    own = set(section.lines)
    body = (line if line in own else "" for line in message_lines(message)[1:_MOST_LINES])
    return "\n".join((section.title, "", *body))


def infer(section: MessageSection, message: str) -> Inference | None:
    """The sentence that looks most like a choice with its reason, and a surprising one."""
    title = plain_title(section.title)
    if not title or _CHORE.match(title):
        return None
    subject, *body = sentences(_own_text(section, message))
    chooses = worth.restrains(title)
    found = []
    for said in (*body, subject):
        # Under a subject line that is plainly a choice, what went wrong is the reason for it.
        explains = chooses and said.number and said.strength >= _PLAIN_REASON
        if level := _confidence(said.text) or (LOW if explains else None):
            found.append((0.6 * rank(level) + worth.of_sentence(said, title), said.text, level))
    if not found:
        return None
    weight, reason, level = max(found, key=lambda one: one[0])
    return Inference(title, reason, level, weight + worth.of_title(title))


def rank(confidence: str) -> int:
    return CONFIDENCES.index(confidence)
