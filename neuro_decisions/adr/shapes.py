"""Whether a text has the parts of a decision record, told without parsing it."""

import re

from neuro_decisions.adr.field_names import SURELY_DECIDED, is_surely_decision, key_of
from neuro_decisions.adr.file_kinds import RESTRUCTURED
from neuro_decisions.adr.languages import unaccented

ENOUGH = 40_000  # bytes of a file to look at

# A short line; or what stands before a colon or in a row's first cell, and what follows it.
_LABEL = re.compile(r"(?m)^ {0,3}(?:\| *|:)?([^\n:：|]{2,60}+)(?:[:：|](.*)|$)")
_FENCE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)")
_TITLE = re.compile(r"(?m)^(?:[#=]{1,2} |title: *\W?)?\[?ADR[-_ #]{0,2}\d")
_OURS = re.compile(r"---\nid: '?[0-9a-f]{12}'?\ntitle: ")  # as `add` writes one, however bare
_PARTS = {"status", "context", "decision", "alternatives", "consequences"}


# Most pages have none of these, and need no closer look.
_TELLING = [a for a in SURELY_DECIDED if not any(b in a for b in SURELY_DECIDED - {a})]


def _text(raw: bytes) -> str:
    text = raw[:ENOUGH].decode("utf-16" if b"\0" in raw[:4] else "utf-8-sig", "replace")
    return text.replace("\r", "")


def _part(label: str) -> str | None:
    key = key_of(label) if label.count(" ") < 8 else None
    if key == "decision" and not is_surely_decision(label):
        return None
    return "alternatives" if key == "options" else key


def _parts(path: str, text: str) -> set[str]:
    """Which of them it has. "title" is one that opens with "ADR" and a number."""
    if _OURS.match(text):
        return {*_PARTS}
    if not path.lower().endswith(RESTRUCTURED):  # where tildes underline a title
        text = _FENCE.sub("", text)
    lines = [(_part(label), rest.strip(":*_ ")) for label, rest in set(_LABEL.findall(text))]
    labelled = _PARTS & {part for part, _ in lines}
    # Any plan may have a line of "Decision: …". Only a record has nearly all its parts so.
    headed = labelled & {part for part, rest in lines if not rest or part == "status"}
    parts = labelled if {"status", "context", "decision", "consequences"} <= labelled else headed
    return parts | {"title"} if _TITLE.search(text[:300]) else parts


def is_record(path: str, raw: bytes) -> bool:
    """A plan, an RFC or the minutes of a meeting has some of the parts, and seldom so many."""
    text = _text(raw)
    folded = unaccented(text)
    is_titled = _TITLE.search(text[:300]) or _OURS.match(text)
    if not is_titled and not any(word in folded for word in _TELLING):
        return False
    parts = _parts(path, text)
    return len(parts) >= 3 and bool(parts & {"decision", "title"})


def may_be_record(path: str, raw: bytes) -> bool:
    """Enough, where a file's number and its folder say so too."""
    return not _parts(path, _text(raw)).isdisjoint(("decision", "status"))
