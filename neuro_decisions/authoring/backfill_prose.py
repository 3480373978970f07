"""Finding, in the prose of a commit message, a decision that nobody wrote down as one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.trailers import reasons
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.subject_line import plain_title

LOW, MEDIUM, HIGH = CONFIDENCES = ("low", "medium", "high")

_LONGEST_SENTENCE = 600
_MOST_LINES = 400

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
    rf"(?i)(?:^|[,;:] )(?:(?:so|and|instead|also|now|just|simply|then),? )*"
    rf"(?:{'|'.join(_ACTIONS.split())})\b"
    r"|\b(?:we|i)(?:'re|'m| are| am)? (?:now |also |only |can |should |must |have to |need to )?"
    r"(?:use|using|keep|do|don't|avoid|want|need|can't|cannot|leave)\b"
    r"|\bthis (?:changes|uses|keeps|removes|commit|patch|change|pr"
    r"|is (?:needed|required|necessary|done|safe|ok|okay|fine))\b"
    r"|\b(?:has to|have to|needs? to|must|should)\b"
    r"|^(?:using|removed|changed|moved|switched|replaced|kept)\b|\b(?:is|are) (?:changed|kept)\b"
)
_NEVER_PROSE = re.compile(r"\s*>|[A-Z]\w*(?:-\w+)+: |Tested: ")
_QUOTED_OUTPUT = re.compile(r"\t| {4}|\s*(?:[$#|]|https?://|\[\d+\])")
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[^a-z])")
_LEANS_BACK = re.compile(r"(?i)(?:this|that|it|these|they|the reason|because|otherwise)\b")
_CHORE = re.compile(
    r"(?i)(?:revert|reapply|merge|bump|fixup!|squash!|wip\b|(?:chore|build)\(deps)|.*\btypos?\b"
)


class Inference(NamedTuple):
    title: str
    reason: str  # in the commit's own words
    confidence: str


def _paragraphs(section: MessageSection, message: str) -> Iterator[str]:
    """The section's prose. An item of a list is a paragraph; quotations and output are not."""
    own = set(section.lines)
    lines: list[str] = []
    for line in [*message.splitlines()[1:_MOST_LINES], ""]:
        goes_on = bool(lines) and not lines[-1].endswith((".", ":", "!", "?"))
        prose = line.rstrip() in own and not _NEVER_PROSE.match(line)
        prose = prose and (goes_on or not _QUOTED_OUTPUT.match(line))
        if lines and (not prose or _ITEM.match(line)):
            yield " ".join(lines)
            lines = []
        if prose:
            lines.append(_ITEM.sub("", line, 1).strip() if _ITEM.match(line) else line.strip())


def _confidence(sentence: str) -> str | None:
    text = re.sub(r'"[^"]*"', "X", reasons.prose(sentence))
    cause, contrast = _CAUSE.search(text), _CONTRAST.search(text)
    deliberate, purpose = _DELIBERATE.search(text), _PURPOSE.search(text)
    marker = cause or _STRONG_PURPOSE.search(text) or contrast or deliberate
    if not marker or text.endswith("?") or len(sentence) > _LONGEST_SENTENCE:
        return None
    if _DIAGNOSIS.search(text[: marker.start()]):
        return None
    acting = deliberate or _ACTING.search(text)
    # After a colon comes a list or some output, where the rest of the reason is.
    if acting and (cause or purpose) and not text.endswith(":"):
        return HIGH if contrast or deliberate else MEDIUM
    return LOW if cause or contrast else None


def infer(section: MessageSection, message: str) -> Inference | None:
    """The sentence that looks most like a choice with its reason."""
    title = plain_title(section.title)
    if not title or _CHORE.match(title):
        return None
    best: Inference | None = None
    for paragraph in (*_paragraphs(section, message), title):
        sentences = _SENTENCE_END.split(paragraph)
        for before, sentence in zip(["", *sentences], sentences, strict=False):
            confidence = _confidence(sentence)
            if confidence and (best is None or rank(confidence) > rank(best.confidence)):
                lead = before[-_LONGEST_SENTENCE:] if _LEANS_BACK.match(sentence) else ""
                best = Inference(title, " ".join(f"{lead} {sentence}".split()), confidence)
    return best


def rank(confidence: str) -> int:
    return CONFIDENCES.index(confidence)
