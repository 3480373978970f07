"""Lines that were meant for trailers of ours, and will not be read as such."""

import re
from collections.abc import Iterator, Sequence

from neuro_decisions.trailers import vocabulary

_LINE = re.compile(r"([ \t]*(?:[-*] )?\**)([A-Za-z][A-Za-z_ -]{2,18}?)\** ?[:：]\**(.*)")
# The others are short or everyday words, too near to `Limits:`, `Test:` and `Warning:`.
_GUARDED = (
    *(vocabulary.DECISION, vocabulary.SUBJECTS, vocabulary.DECIDED_IN),
    *(*vocabulary.VERDICT_KEYS, *vocabulary.LINK_KEYS),
    *(key for key in vocabulary.REASON_KEYS if len(key) > 5),
)
_OTHER_FORMS = {
    "constraints": "Constraint",
    "decided": vocabulary.DECISION,
    "reject": "Rejected",
    "superceded": "Supersedes",
    "relatedto": "Relates-to",
}
_WORDS_IN_THEIR_OWN_RIGHT = """
    precision revision division derision derivation direction directions objects effects affected
    defects contains rejects detected selected expected injected projected redacted reflected
    decidedon ejected validates validated implemented overridden overwrites
"""
_INNOCENT = frozenset(_WORDS_IN_THEIR_OWN_RIGHT.split())


def _letters(key: str) -> str:
    return re.sub(r"[ _-]", "", key.lower())


def distance(one: str, other: str) -> int:
    """Letters added, dropped or changed, and neighbours swapped."""
    earlier, above = [0], list(range(len(other) + 1))
    for i, ours in enumerate(one, 1):
        row = [i]
        for j, theirs in enumerate(other, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (ours != theirs)))
            if i > 1 and j > 1 and (one[i - 2], ours) == (theirs, other[j - 2]):
                row[-1] = min(row[-1], earlier[j - 2] + 1)
        earlier, above = above, row
    return above[-1]


def _nearest(typed: str) -> str | None:
    word = _letters(typed)
    if word in _OTHER_FORMS:
        return _OTHER_FORMS[word]
    if word in _INNOCENT or word.endswith("by"):
        return None
    near = (key for key in _GUARDED if abs(len(key) - len(word)) <= 3)
    least, key = min(((distance(word, _letters(key)), key) for key in near), default=(9, ""))
    return key if least <= (2 if len(key) > 7 else 1) else None


def _is_mail(lines: Sequence[str]) -> bool:
    marks = ("From:", "Date:", "To:", "Message-I", "-- >8", "-- 8<")
    return any(line.lstrip().startswith(marks) for line in lines)


def misspelt_keys(lines: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """The position, the key as it was typed, and the key that was meant."""
    for at, line in enumerate(lines):
        match = _LINE.match(line) if at and not vocabulary.known_key(line) else None
        if not match or not match[3].strip():  # with nothing after it, it is a heading
            continue
        decoration, typed, value = match.groups()
        if not (meant := _nearest(typed)):
            continue
        previous = lines[at - 1]
        if decoration:
            # An indented line is a quotation, and other keys are common as labels in a list.
            if meant not in (vocabulary.DECISION, vocabulary.SUBJECTS) or decoration[0].isspace():
                continue
        elif typed[0].islower() and previous and not _LINE.match(previous):
            continue  # a wrapped sentence
        if meant == vocabulary.SUBJECTS and (
            "[PATCH" in value or _is_mail(lines[max(at - 3, 0) : at + 4])
        ):
            continue
        yield at, line[: match.start(3)].rstrip(), meant
