"""Whether a text has the parts of a decision record, told without parsing it."""

import re

from neuro_decisions.adr.field_names import is_surely_decision, key_of
from neuro_decisions.adr.file_kinds import RESTRUCTURED

ENOUGH = 40_000  # bytes of a file to look at

# A short line; or what stands before a colon or in a row's first cell, and what follows it.
_LABEL = re.compile(r"(?m)^ {0,3}(?:\| *|:)?([^\n:：|]{2,60}+)(?:[:：|](.*)|$)")
_FENCE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)")
_TITLE = re.compile(r"(?m)^(?:[#=]{1,2} |title: *\W?)?\[?ADR[-_ #]{0,2}\d")
_OURS = re.compile(r"---\nid: '?[0-9a-f]{12}'?\ntitle: ")  # as `add` writes one, however bare
_PARTS = {"status", "context", "decision", "alternatives", "consequences"}


def _part(label: str) -> str | None:
    key = key_of(label) if label.count(" ") < 8 else None
    if key == "decision" and not is_surely_decision(label):
        return None
    return "alternatives" if key == "options" else key


def parts_of(path: str, raw: bytes) -> set[str]:
    """Which of them it has. "title" is one that opens with "ADR" and a number."""
    text = raw[:ENOUGH].decode("utf-16" if b"\0" in raw[:4] else "utf-8-sig", "replace")
    text = text.replace("\r", "")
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


def is_record(parts: set[str]) -> bool:
    """A plan, an RFC or the minutes of a meeting has some of these parts, and seldom so many."""
    return len(parts) >= 3 and bool(parts & {"decision", "title"})


def may_be_record(parts: set[str]) -> bool:
    """Enough, where a file's number or its folder's name says so too."""
    return "decision" in parts or ("status" in parts and len(parts) > 1)
