"""Finding `Key: value` lines in a message, and telling them from prose that looks like one.

Git's own parser reads only the last paragraph and gives up on an unindented wrap, which loses
about four in ten real records.
"""

from __future__ import annotations

import re

from neuro_decisions.rules.tuples import NamedTuple

DECISION = "Decision"
SUBJECTS = "Subjects"
REJECTED_KEYS = ("Rejected", "Ruled-out")
CONSTRAINT_KEYS = ("Constraint", "Directive", "Limit", "Warn")
REASON_KEYS = (*REJECTED_KEYS, *CONSTRAINT_KEYS)
DETAIL_KEYS = (
    *("Confidence", "Scope-risk", "Reversibility", "Tested", "Not-tested", "Related"),
    *("Record-Id", "Follows", "Blast", "Undo", "Certainty", "Verified", "Unverified"),
    *("Evidence", "Provenance"),
)
VERDICT_KEYS = ("Supersedes", "Invalidates", "Reaffirms")
LINK_KEYS = (
    *("Overrides", "Constrains", "Relates-to", "Motivates", "Implements", "Affects"),
    "Derives-from",
)
KEYS = (DECISION, SUBJECTS, *REASON_KEYS, *DETAIL_KEYS, *VERDICT_KEYS, *LINK_KEYS)

_CANONICAL = {key.lower(): key for key in KEYS}
_KEYED = re.compile(r"([A-Za-z][\w-]{0,40}|BREAKING CHANGE)[ \t\xa0]{0,3}[:：](.*)")
_COLON = re.compile("[:：]")
_FOREIGN_KEY = re.compile(r"(?i).+-(by|to|id|on|off)|cc|fixes|closes|refs?|resolves|link|bug")
_FOOTER = re.compile(
    r"(?i)\(cherry.picked from |-{3,}\s*$|#(\s|$)|>|🤖|this reverts commit |\[(skip ci|ci skip)\]"
    r"|(refs?|fix(es)?|close[sd]?|resolve[sd]?|see|part of):? [\w./-]*[#!]\d+[\s\w#,./!-]{0,80}$"
)
_WORDS_THAT_CANNOT_END_A_SENTENCE = """
    a an the this that our its their your my one each every any no another same and or but nor
    of to for with by from as is are was were be been being got we then also deliberate design
"""
_DANGLING = frozenset(_WORDS_THAT_CANNOT_END_A_SENTENCE.split())
# Log levels and configuration use these words too.
_NEED_COMPANY = ("Limit", "Warn")


class Trailer(NamedTuple):
    key: str  # spelt as in KEYS
    value: str  # wrapped lines joined by one space


def known_key(line: str) -> str | None:
    """The key that a line starts with, in its usual spelling, if it is one of ours."""
    match = (":" in line or "：" in line) and _KEYED.match(line)
    return _CANONICAL.get(match[1].lower().replace("_", "-")) if match else None


def _dangles(line: str) -> bool:
    """Whether the sentence on this line plainly goes on."""
    last = line.rsplit(None, 1)[-1]
    return last.endswith(",") or (last in _DANGLING and len(line) > 40)


def _is_foreign_trailer(line: str, previous: str) -> bool:
    match = _KEYED.match(line)
    if not match or match[2][:1] not in ("", " ", "\t"):
        return False
    if _FOREIGN_KEY.fullmatch(match[1]):
        return True
    # "PostgreSQL: it has…" is as likely to be the wrapped end of a rationale as a trailer.
    return line[0].isupper() and (not previous or not _dangles(previous))


def _opens(key: str, number: int, lines: list[str], in_block: bool, company: bool) -> bool:
    """Whether a line that starts with one of our keys is a trailer, not wrapped prose."""
    line = lines[number]
    if line.startswith(key):
        return True
    if key in _NEED_COMPANY and not company:
        return False
    if number == 0 or line[0].isupper() or (key == SUBJECTS and in_block):
        return True
    previous = lines[number - 1]
    if _dangles(previous):
        return False
    following = lines[number + 1] if number + 1 < len(lines) else ""
    return in_block or previous.endswith((".", "!", "?")) or known_key(following) is not None


def read_paragraph(lines: list[str]) -> list[Trailer]:
    """Our trailers among a paragraph's lines, none of which is blank."""
    keys = [known_key(line) for line in lines]
    if not any(keys):
        return []
    company = len({key for key in keys if key}) > 1
    found: list[tuple[str, list[str]]] = []
    parts: list[str] | None = None  # the value being read; None outside a trailer of ours
    in_block = False
    for number, (line, key) in enumerate(zip(lines, keys, strict=True)):
        if parts is not None and not key and known_key(line.lstrip()) == SUBJECTS:
            key = SUBJECTS  # indented, in line with the wrapped rationale above it
        if key and _opens(key, number, lines, in_block, company):
            parts = [_COLON.split(line, 1)[1]]
            found.append((key, parts))
            in_block = True
        elif _FOOTER.match(line) or (
            not key and _is_foreign_trailer(line, lines[number - 1] if number else "")
        ):
            parts = None
            in_block = True
        elif parts is not None:
            parts.append(line)
        elif not line[0].isspace():
            in_block = False
    joined = ((key, " ".join(filter(None, map(str.strip, parts)))) for key, parts in found)
    return [Trailer(key, value) for key, value in joined if value]
