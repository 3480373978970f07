"""The sentences of a commit message, and which of them gives the reason. Pure."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from neuro_decisions.model.text import shorten
from neuro_decisions.trailers import reasons
from neuro_decisions.trailers.chores import is_release
from neuro_decisions.trailers.squashes import message_lines
from neuro_decisions.trailers.subject_line import plain_title
from neuro_decisions.trailers.vocabulary import known_key

LONGEST_MESSAGE = 20_000  # characters that are read
LONGEST_QUOTE = 500

_SHORTEST_SENTENCE = 4  # words
_STEM = 5  # letters by which two forms of a word are taken for one

_HIDDEN = re.compile(r"(?ms)<!--.*?(?:-->|\Z)|^ *(```|~~~).*?(?:^ *\1|\Z)")
_NEVER_PROSE = re.compile(
    r"(?i)\s*(?:>|#+ |[-*] \[[ x]\]|[-=_*]{3,}$|[a-z]+(?:-[a-z]+)+: |(?:cc|refs?|tested): "
    r"|\(cherry picked |this reverts commit \w+\.?$|(?:# )?conflicts:$|traceback \("
    r"|(?:partially.)?(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|see|refs?):? \S*[#/]\S*\d\S*$)"
)
_OUTPUT = re.compile(r"\t| {4}|\s*(?:[$#|]|https?://\S+$|\[\d+\])")
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])")
_LEANS_BACK = re.compile(
    r"(?i)(?:this(?! (?:commit|change|patch|pr)\b)|that|it(?!'s| is| seems)|these|they|the reason"
    r"|because|otherwise|so|hence|thus|therefore|however|but|as such|instead)\b"
)
# How surely each kind of word marks a reason.
_MARKS = (
    (0.6, rf"{reasons.CAUSE}|the reason|due to|otherwise|deliberately|intentionally|on purpose"),
    (0.5, rf"{reasons.PURPOSE}|(?<=, )(?:as|so)|so (?:we|it|the)|therefore|hence|thus"),
    (0.3, rf"{reasons.CONTRAST}|previously|used to|without this|before this"),
    (
        0.35,
        r"caus(?:e[sd]?|ing)|leads? to|result(?:s|ed|ing) in|allows|avoids|prevents|ensures|lets"
        r"|benefit|requires?|must|needs? to|ha(?:ve|s) to|would|can(?:not|'t)|may|might",
    ),
    (
        0.3,
        r"fail\w*|crash\w*|hangs?|leak\w*|breaks?|broke\w*|race|deadlock\w*|infinite|incorrect\w*"
        r"|wrong\w*|raise[sd]|throws|regression|vulnerab\w+|unsafe|slow\w*|work ?around|bug",
    ),
)
_CREDIT = re.compile(r"(?i)(?<!\w)@\w|\b(?:thanks?|feedback|(?:reported|suggested|patch) by)\b")
_HOUSEKEEPING = re.compile(
    r"(?i)^(?:merge[ds]?\b|bump\b|fixup!|squash!|wip\b|(?:style|refactor|docs?|tests?)\b[(:!]"
    r"|\w+\(deps)|\b(?:typos?|spelling|re-?format\w*|formatting|white ?space|spacing|re-?indent\w*"
    r"|indentation|pep ?-?8|flake8|pyflakes|pyupgrade|isort|prettier|gofu?mp?t|rustfmt|clang-format"
    r"|rubocop|clippy|eslint|ruff|(?:run|apply|with) black|lint(?:ers?|ing|s)?|cod(?:e|ing) style"
    r"|clean(?:ed|ing)?[ -]?ups?|tidy|cosmetic|nits?|renam\w+|refactor\w*|reorgani[sz]\w+|mypy"
    r"|(?:mov|extract)\w+ .*\b(?:own|(?:method|function|module|file|helper)s?)|factor(?:ed)? out"
    r"|typing|(?:inline|add(?:ed)?) types|type (?:hint|annotation)s?)\b"
)


class Sentence(NamedTuple):
    text: str  # in the commit's own words, with the sentence before it if it leans on that
    strength: float  # from 0 to 1: how surely it gives a reason
    number: int  # its place in the message; the subject line is 0


def subject_of(message: str) -> str:
    return next((line.strip() for line in message_lines(message[:LONGEST_MESSAGE]) if line), "")


def is_housekeeping(subject: str) -> bool:
    """Whether a subject line says that its commit leaves behaviour as it was."""
    return bool(_HOUSEKEEPING.search(subject[:200])) or is_release(subject)


def _paragraphs(body: list[str]) -> Iterator[str]:
    """An item of a list is a paragraph. Trailers, quotations, code and output are left out."""
    lines: list[str] = []
    for line in [*_HIDDEN.sub("", "\n".join(body)).split("\n"), ""]:
        item = _ITEM.match(line)
        goes_on = bool(lines) and not lines[-1].endswith((".", ":", "!", "?"))
        prose = bool(line.strip()) and not (_NEVER_PROSE.match(line) or known_key(line))
        prose = prose and (goes_on or not _OUTPUT.match(line))
        if lines and (item or not prose):
            yield " ".join(" ".join(lines).split())
            lines = []
        if prose:
            lines.append(line[item.end() if item else 0 :])


def _strength(sentence: str) -> float:
    if sentence.endswith("?"):
        return 0
    text, doubt = reasons.prose(sentence).lower(), 1.0
    for weight, words in _MARKS:
        if re.search(rf"\b(?:{words})\b", text):
            doubt *= 1 - weight
    # After a colon comes a list or some output, where the rest of the reason is.
    return (1 - doubt) * (0.7 if text.endswith(":") else 1)


def prose_of(message: str) -> list[str]:
    """The subject line, and then each paragraph of prose."""
    first, *body = message_lines(message[:LONGEST_MESSAGE].strip())
    if body and body[0][:1].islower() and not _NEVER_PROSE.match(body[0]):  # a subject that wraps
        body.insert(0, first)
    return [" ".join(plain_title(first).split()), *_paragraphs(body)]


def sentences(message: str) -> list[Sentence]:
    """The subject line, and then those of the body."""
    title, *paragraphs = prose_of(message)
    found = [Sentence(shorten(title, LONGEST_QUOTE), _strength(title), 0)]
    for paragraph in paragraphs:
        split = [part.strip() for part in _SENTENCE_END.split(paragraph)]
        for before, text in zip(["", *split], split, strict=False):
            is_whole = len(text.split()) >= _SHORTEST_SENTENCE or not text.isascii()
            if is_whole and text.rstrip(".") != title.rstrip("."):
                leans = _LEANS_BACK.match(text) and len(before) + len(text) < LONGEST_QUOTE
                whole = f"{before} {text}".strip() if leans else text
                found.append(Sentence(shorten(whole, LONGEST_QUOTE), _strength(text), len(found)))
    return found


def stems(text: str) -> set[str]:
    """Of its words, and of the parts of `roundFee` and `round_fee`."""
    parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)
    return {word[:_STEM] for word in re.findall(r"[^\W_]{3,}", parted.lower())}


def best_sentence(said: list[Sentence], about: Collection[str] = ()) -> Sentence:
    """The one that most looks like the reason, and has most of the `stems` that were asked about.

    The subject is shown anyway, so a sentence of the body comes before one that is no better.
    """

    def worth(sentence: Sentence) -> float:
        shared = len(stems(sentence.text).intersection(about))
        return sentence.strength + 0.6 * shared / (shared + 3) - 0.01 * min(sentence.number, 15)

    title, *body = said
    best = max(
        (s for s in body if s.strength or not _CREDIT.search(s.text)), key=worth, default=title
    )
    return title if title.strength > best.strength + 0.3 else best
