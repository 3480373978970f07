"""Reading one paragraph's trailers, and telling them from prose that wraps to look like one.

Git's own parser reads only the last paragraph and gives up on an unindented wrap, which loses
about four in ten real records.
"""

import re
from collections.abc import Sequence

from neuro_decisions.trailers.markdown import ends_value
from neuro_decisions.trailers.pasted_yaml import yaml_lines
from neuro_decisions.trailers.vocabulary import (
    DECISION,
    GUARD_KEYS,
    KEYED,
    KEYS,
    LATER_KEYS,
    SUBJECTS,
    Trailer,
    known_key,
    plain_key,
    scope_of,
)

_FOREIGN = re.compile(
    r"(?i)([\w-]{1,40}[- ](by|to|id|on|off)|cc|fixes|closes|refs?|resolves|link|bug|issue|ticket"
    r"|jira|test plan|see also|differential revision|related work items) ?:"
)
_FOOTER = re.compile(
    r"(?i)\(cherry.picked from |-{3,}\s*$|#(\s|$)|>|🤖|this reverts commit |\[(skip ci|ci skip)\]"
    r"|generated with \[?claude|see merge request |(?-i:BUG|TEST)="
    r"|\[(?!(code|verdict): ([0-9a-f]{7}|gone-|as-decided))[\w.@-]{1,40}: "
    r"|(refs?|fix(es)?|close[sd]?|resolve[sd]?|see|part of):? [\w./-]*[#!]\d[\s\w#,./!-]{0,80}$"
    r"|(?-i:(Refs?|Fix(es)?|Close[sd]?|Resolve[sd]?) ([A-Z]+-\d|https?://)\S*$)"
)
_COLON = re.compile("[:：]")
_LOG_LINE = re.compile(r"(?i)(error|info|debug|fatal|trace) ?:")
_WORDS_THAT_LEAD_TO_A_NOUN = "a an the its their our your every and or nor of word keyword"
_OTHER_WORDS_THAT_SELDOM_END_A_SENTENCE = """
    this that my one each any no another but to for with by from as is are was were be been
    being got we then also deliberate design than on in at into onto under via because since if
    when whenever unless while where which what like without
"""
_LEADING = frozenset(_WORDS_THAT_LEAD_TO_A_NOUN.split())
_DANGLING = _LEADING | frozenset(_OTHER_WORDS_THAT_SELDOM_END_A_SENTENCE.split())
_NEED_COMPANY = ("Limit", "Warn")  # log levels and configuration use these words too
_OF_CODE = (SUBJECTS, *GUARD_KEYS)  # their values are names and patterns, not sentences
_ALSO_WORDS = (
    "Constraint",
    "Rejected",
    "Limit",
    "Warn",
    "Evidence",
    "Follows",
    "Related",
    "Tested",
)
_SHORTEST_WRAP = 40  # no one wraps a line that is shorter
_USUAL_WRAP = 72
_LONGEST_WRAP = 100
_OPENERS = ("This", "That", "These", "The", "It", "We", "Also", "Note", "See", "Now", "There")
_PATTERN_LINES = 8
_BLANKS = ("", "none", "n/a", "tbd", "todo")  # what is left in a template that nobody filled in


def _dangles(line: str, words: frozenset[str] = _DANGLING) -> bool:
    """Whether the sentence on this line plainly goes on."""
    if line.endswith(","):
        return words is _DANGLING
    return len(line) > _SHORTEST_WRAP and line.rsplit(None, 1)[-1] in words


def _may_go_on(line: str) -> bool:
    return len(line) > _SHORTEST_WRAP and line[-1].isalpha()


def _is_foreign(line: str, previous: str) -> bool:
    """Whether this is someone else's trailer or footer, which ends one of ours."""
    if _dangles(previous) and (line[0].islower() or line[0] == ">"):
        return line.partition(":")[0].endswith(("-by", "-id"))
    if _FOOTER.match(line):
        return True
    match = KEYED.match(line)
    if _FOREIGN.match(line):
        is_sentence = line[0].islower() and _may_go_on(previous) and line.endswith(".")
        return not is_sentence and bool(match or line[0].isupper())
    if not match or match[2][:1] not in ("", " ", "\t") or not line[0].isupper():
        return False
    # "PostgreSQL: it has…" is as likely to be the wrapped end of a rationale as a trailer.
    return "-" in match[1] or not _dangles(previous)


def _opens(key: str, number: int, lines: list[str], opener: str | None, company: bool) -> bool:
    """Whether a line that starts with one of our keys is a trailer, not wrapped prose.

    `opener` is the line that began the trailer above, ours or not; None in prose.
    """
    line = lines[number]
    previous = lines[number - 1] if number else ""
    if scope_of(key):
        return opener is not None or not _dangles(previous, _LEADING)
    if key in _NEED_COMPANY and not company:
        return line.startswith(key) and not any(map(_LOG_LINE.match, lines[:20]))
    if line[0].isupper():
        return opener is not None or not _dangles(previous, _LEADING)
    if not previous or (key in _OF_CODE and opener):
        return True
    if _dangles(previous):
        return False
    if opener:  # among keys with capitals, one without may be a word of the sentence
        is_word = (key in _ALSO_WORDS or not known_key(opener)) and " | " not in line
        wrapped = opener[0].isupper() and _may_go_on(previous) and not _FOREIGN.match(previous)
        return not (is_word and wrapped)
    following = lines[number + 1] if number + 1 < len(lines) else ""
    return previous.endswith((".", "!", "?")) or known_key(following) is not None


def _is_sentence_after_names(line: str, previous: str) -> bool:
    listed = previous.endswith((",", ":")) or "`" in line or "," in line
    return line[0].isupper() and not listed and sum(map(str.islower, line.split())) > 1


def _is_in_a_pattern(parts: list[str], lines: list[str], number: int) -> bool:
    """A guard's pattern may wrap anywhere, and what it holds may look like anything."""
    is_open = len(parts) < _PATTERN_LINES and "".join(parts).count("`") % 2 == 1
    return is_open and any("`" in line for line in lines[number : number + _PATTERN_LINES])


def _says_nothing(key: str, value: str) -> bool:
    if key == DECISION:
        is_placeholder = value[:1] == "<" and value.find(">") == len(value) - 1
        return is_placeholder or value.strip(" .…-—?").lower() in _BLANKS
    if key in GUARD_KEYS:
        return "`" not in value[:2]
    return not value or (key == "Rejected" and value.isdecimal())  # a tally


def _prose(lines: list[str]) -> str:
    """On one line, up to the first trailer or footer of someone else's."""
    kept: list[str] = []
    for line in lines:
        if (_FOOTER.match(line) or _FOREIGN.match(line)) and _is_foreign(line, "".join(kept[-1:])):
            break
        kept.append(line.strip())
    return " ".join(kept)


def _is_free_text(line: str, previous: str) -> bool:
    """An action line is meant to be one line, with prose free to follow; but people wrap them."""
    if not line[0].isupper() or _dangles(previous):
        return False
    word, ended = line.split()[0], previous.endswith((".", "!", "?"))
    if not _SHORTEST_WRAP < len(previous) <= _LONGEST_WRAP:
        return True
    return len(previous + word) < _USUAL_WRAP - 6 if ended else word.rstrip(",") in _OPENERS


def _ends(key: str, parts: list[str], lines: list[str], number: int, as_at_first: bool) -> bool:
    """Whether a line that has no key of its own is yet no part of the trailer above."""
    line, previous = lines[number], lines[number - 1]
    if key in _OF_CODE and _is_sentence_after_names(line, previous):
        return True
    if scope_of(key) and _is_free_text(line, previous):
        return True
    return not as_at_first and ends_value(parts, lines, number, _dangles(previous))


def _keyed(lines: list[str], keys: list[str | None], as_at_first: bool) -> dict[int, list[str]]:
    """The number of each line that opens a trailer, with the lines of its value."""
    company = any(key in KEYS and key not in (*_NEED_COMPANY, *LATER_KEYS) for key in keys)
    found: dict[int, list[str]] = {}
    reading = ""  # the key of the value being read; empty outside a trailer of ours
    parts: list[str] = []
    opener: str | None = None
    for number, (line, key) in enumerate(zip(lines, keys, strict=True)):
        previous = lines[number - 1] if number else ""
        if reading and not key and known_key(line.lstrip()) in _OF_CODE:
            key = known_key(line.lstrip())  # indented, in line with the wrapped rationale above it
        if reading in GUARD_KEYS and not key and _is_in_a_pattern(parts, lines, number):
            parts.append(line)
        elif key and _opens(key, number, lines, opener, company):
            reading, opener = key, line
            parts = found[number] = [_COLON.split(line, maxsplit=1)[1]]
        elif not key and _is_foreign(line, previous):
            reading, opener = "", line
        elif not reading:
            opener = opener if line[0].isspace() else None
        elif _ends(reading, parts, lines, number, as_at_first):
            reading, opener = "", None if line[0].isalpha() else line
        else:
            parts.append(line)
    return found


def read_paragraph(
    lines: list[str], above: Sequence[str] = (), *, as_at_first: bool = False
) -> tuple[list[Trailer], str]:
    """Our trailers among a paragraph's lines, none of which is blank, and the prose before them.

    `above` is the paragraph before it. For `as_at_first`, see former_ids.py.
    """
    keys = [known_key(line) for line in lines]
    if not any(keys):
        return [], _prose(lines)
    found = _keyed(lines, keys, as_at_first)
    odd = (line[0].islower() if key else ":" in line for line, key in zip(lines, keys, strict=True))
    if (
        not as_at_first
        and any(odd)
        and (plain := [number for number in found if keys[number] in KEYS])
    ):
        for number in yaml_lines(lines, plain, _FOREIGN, above):
            del found[number]
    trailers, prose = [], [_prose(lines[: min(found, default=len(lines))])]
    for number, parts in found.items():
        key = str(keys[number] or known_key(lines[number].lstrip()))
        value = " ".join(filter(None, map(str.strip, parts)))
        if not (kind := plain_key(key)):
            prose.append(f"{key}: {value}")
        elif not _says_nothing(kind, value):
            trailers.append(Trailer(key, value))
    return trailers, "\n".join(filter(None, prose))
