"""Decisions and verdicts written in Markdown, as in a description, where they are not read."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, pairwise, takewhile

from neuro_decisions.model.citations import looks_like_decision
from neuro_decisions.trailers.message import read_message
from neuro_decisions.trailers.vocabulary import (
    DECISION,
    LINK_KEYS,
    REASON_KEYS,
    VERDICT_KEYS,
    known_key,
    plain_key,
)

_POINTERS = (*VERDICT_KEYS, *LINK_KEYS)
_KEY = (
    r"(?P<key>(?:(?:key|design|technical|architectur(?:e|al)) ){0,2}decisions?(?: made)?|"
    + "|".join((*_POINTERS, *REASON_KEYS))
    + ")"
)
_ITEM = r"[ \t]{0,8}(?:[-*+•]|\d{1,3}[.)]) +(?:\[[xX]\] +)?"
_EMPHASIS = r"(?:[*_`]{1,3}|</?(?:b|strong|em|summary|details|h[1-6])>){0,3}"
_LABELLED = re.compile(
    rf"(?i)(?P<mark>(?:> ?){{0,3}}(?P<heading>#{{1,6}} +)?(?:{_ITEM})?(?:[^\x00-\u2189]{{1,3}} )?"
    rf"(?P<emphasis>{_EMPHASIS})){_KEY}{_EMPHASIS}"
    rf"(?:(?P<colon> ?[:：]| [-–—](?= )){_EMPHASIS}|(?= )|$)(?P<value>.*)"
)
_RULE = re.compile(r"[-=|: ]*[-=]{2}[-=|: ]*$")  # under a heading, or a table's first row
_PROMPT = re.compile(r"\[.*\]$|\(.*\)$|_.*_$|\*[^*]*\*$|.*\?$|[-*] \[ \]|[#|<]|\*\*[^*]*\*\*:?$")
_FEWEST_WORDS = 2  # "approved" and "deny" are the decisions of a review or a program
_LONGEST_LOOK = 20  # lines


def _paragraph(lines: Sequence[str]) -> str:
    """The first paragraph or item of these lines, unless it is what a template asks."""
    rest = list(dropwhile(lambda line: not line or _RULE.match(line), lines))
    if not rest or _PROMPT.match(rest[0]) or known_key(rest[0]):
        return ""
    wrapped = takewhile(lambda line: line and not re.match(rf"{_ITEM}|[#|<]|\S+:", line), rest[1:])
    first = re.sub(f"^{_ITEM}", "", rest[0])
    return " ".join(line.lstrip("> \t") for line in (first, *wrapped))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("| ").split("|")]


def _in_table(line: str, below: Sequence[str]) -> Iterator[tuple[str, str]]:
    cells = _cells(line)
    is_header = len(below) > 1 and _RULE.match(below[0]) and "|" in below[1]
    pairs = [*zip(cells, _cells(below[1]), strict=False)] if is_header else []
    for label, value in [*pairs, *islice(pairwise(cells), 1)]:
        if (match := _LABELLED.match(label)) and not match["value"]:
            yield match["key"], value
            return


def _labelled(line: str, above: str, below: Sequence[str]) -> Iterator[tuple[str, str]]:
    match = _LABELLED.match(line)
    if not match or known_key(line):
        return
    key, value = match["key"], match["value"].strip()
    if match["emphasis"] == "`" and (above or not line.endswith("`") or line.count("`") != 2):
        return  # a sentence that starts with code
    if not (match["heading"] or key[0].isupper()):
        return
    if match["mark"] == "# " and key in _POINTERS and value:
        return  # commented out, as `suggest` offers it
    if not value:
        if match["heading"] or match["emphasis"] or not (above or match["colon"]):
            yield key, _paragraph(below)
    elif match["colon"] and (match["mark"] or not above):
        wrapped = below if match["mark"].strip() and not match["heading"] else ()
        yield key, _paragraph([value.rstrip("`") if match["emphasis"] == "`" else value, *wrapped])
    elif key.capitalize() in VERDICT_KEYS and " " not in value:
        yield key, value.rstrip(".")


def _trailer(label: str, value: str, *, decided: bool) -> str | None:
    """The line that would be read, if this says something and is no everyday use of the word."""
    key = DECISION if "decision" in label.lower() else known_key(f"{label}:")
    value = re.sub(r"\*\*|</?(?:b|strong|em|summary|h[1-6])>", "", value).strip()
    if key in _POINTERS:
        meant = looks_like_decision(value.partition(" ")[0].rstrip(".,:"))
    elif key == DECISION:
        meant = len(value.split()) >= _FEWEST_WORDS and bool(
            read_message(f"{key}: {value}").records
        )
    else:
        meant = decided and bool(value)
    return f"{key}: {value}" if meant else None


def unread_markup(lines: Sequence[str]) -> Iterator[tuple[int, bool, str]]:
    """The position, whether it is a section or a table, and the line to write in its place."""
    stated = any(plain_key(known_key(line) or "") == DECISION for line in lines)
    decided = False
    for at, (above, line) in enumerate(pairwise(["", *lines])):
        below = lines[at + 1 : at + _LONGEST_LOOK]
        is_row = line.startswith("|")
        for label, value in _in_table(line, below) if is_row else _labelled(line, above, below):
            trailer = _trailer(label, value, decided=decided)
            is_section = is_row or line.startswith("#") or value[:10] not in line
            # Beside a real trailer, a section only tells more of it.
            if trailer and not (is_section and stated and trailer.startswith(DECISION)):
                decided = decided or trailer.startswith(DECISION)
                yield at, is_section, trailer
