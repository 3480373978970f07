"""What can be wrong with the trailers of a commit message, and what its text alone shows."""

import re
from collections.abc import Iterator, Mapping

from neuro_decisions.lint.markup import unread_markup
from neuro_decisions.lint.misspellings import misspelt_keys
from neuro_decisions.lint.unread_guards import unread_guards
from neuro_decisions.model.text import printable, shorten
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.trailers.drafts import worth_checking
from neuro_decisions.trailers.guard_lines import NOT_A_GUARD
from neuro_decisions.trailers.message import LONGEST_MESSAGE, read_message
from neuro_decisions.trailers.reasons import may_give_reason
from neuro_decisions.trailers.squashes import message_lines, split_sections
from neuro_decisions.trailers.vocabulary import (
    DECIDED_IN,
    DECISION,
    GUARD_KEYS,
    SUBJECTS,
    VERDICT_KEYS,
    known_key,
    plain_key,
)

MISSPELT_KEY = "misspelt-key"
UNREAD_SECTION = "unread-section"
EMPTY_TRAILER = "empty-trailer"
NO_DECISION = "subjects-without-decision"
NO_REASON = "no-reason"
UNKNOWN_SUBJECT = "unknown-subject"
NEAR_DUPLICATE = "near-duplicate"
UNKNOWN_REFERENCE = "unknown-reference"
UNKNOWN_COMMIT = "unknown-commit"
TOO_LONG = "too-long"
UNCLEAR_GUARD = "unclear-guard"
UNPARSED_PATTERN = "unparsed-pattern"
EMPTY_GLOB = "empty-glob"
BROKEN_GUARD = "broken-guard"


class Finding(NamedTuple):
    rule: str
    message: str
    line: int | None = None
    commit: str | None = None  # None for a message that is yet to be committed
    path: str | None = None  # of a decision file

    def text(self, source: str) -> str:
        """As a compiler would say it, so that an editor can jump there."""
        place = self.commit[:7] if self.commit else self.path or source
        line = f":{self.line}" if self.line else ""
        return printable(f"{place}{line}: {self.message} [{self.rule}]")


class MessageText:
    """A message, what it will be read as, and where in it each thing is said."""

    def __init__(self, lines: Mapping[int, str], comments: Mapping[int, str] = {}) -> None:
        self.numbered = lines
        self.comments = comments  # the lines of a draft that git will drop
        self.whole = "\n".join(lines.values())
        self.read = read_message(self.whole)
        self.sections = split_sections(self.whole) if len(self.whole) <= LONGEST_MESSAGE else []

    def line_of(self, key: str, words: str = "") -> int | None:
        """The line of the trailer with this key that holds these words, or starts them."""
        first, current = None, None
        for number, line in self.numbered.items():
            bare = line.lstrip(" \t*")
            current = known_key(bare) or (current if bare else None)
            if current and plain_key(current) == key:
                first = first or number
                value = re.split("[:：]", bare, maxsplit=1)[-1].strip()
                if words in line or (value and words.startswith(value)):
                    return number
        return first


def quoted(text: str) -> str:
    return f'"{shorten(text, 60)}"'


def _unread(text: MessageText, lines: list[str]) -> Iterator[tuple[int, str, str]]:
    for at, typed, meant in misspelt_keys(lines):
        yield at, MISSPELT_KEY, f"'{typed}' is not read as a trailer; write '{meant}:'"
    for at, is_key, message in unread_guards(lines) if text.read.records else ():
        yield at, MISSPELT_KEY if is_key else UNCLEAR_GUARD, message


def _misspelt(text: MessageText) -> Iterator[Finding]:
    kept = {line for section in text.sections for line in section.lines}  # not fenced code
    lines = [line if line in kept else "" for line in message_lines(text.whole)]
    for at, rule, message in _unread(text, lines):
        places = (number for number, line in text.numbered.items() if lines[at] in line)
        yield Finding(rule, message, next(places, None))


def _in_markup(text: MessageText) -> Iterator[Finding]:
    if not text.sections or not worth_checking("\n".join((text.whole, *text.comments.values()))):
        return
    # A description's headings look like comments. A commit template's `# Decision: …` is one.
    written = {
        number: line if re.match(r"##|# [\w ]+$", line) else "#"
        for number, line in text.comments.items()
    }
    numbers, lines = zip(*sorted({**written, **text.numbered}.items()), (0, ""), strict=True)
    kept = {  # not fenced code, nor an HTML comment
        line
        for section in split_sections("\n".join(("title", "", *lines)))
        for line in (*section.lines, section.title, f"* {section.title}")
    }
    shown = [line if line in kept else "" for line in map(str.rstrip, lines)]
    rationales = [record.rationale for record in text.read.records]
    for at, is_section, trailer in unread_markup(shown):
        if not any(trailer.endswith(rationale) for rationale in rationales):
            message = (
                f"'{shorten(shown[at], 30)}' is not read as a trailer; "
                f"on a line of its own, write '{shorten(trailer, 200)}'"
            )
            yield Finding(UNREAD_SECTION if is_section else MISSPELT_KEY, message, numbers[at])


def _empty(text: MessageText) -> Iterator[Finding]:
    numbers, lines = list(text.numbered), [*text.numbered.values(), ""]
    for number, line, following in zip(numbers[1:], lines[1:], lines[2:], strict=False):
        key = known_key(line)
        expected = (DECISION, *VERDICT_KEYS, *(GUARD_KEYS if text.read.records else ()))
        bare = key in expected and line.rstrip() == f"{key}:"
        if bare and (not following.strip() or known_key(following)):
            message = f"'{key}:' is empty, so it says nothing; fill it in or remove it"
            yield Finding(EMPTY_TRAILER, message, number)


def _orphaned_subjects(text: MessageText) -> Iterator[Finding]:
    decided = {record.section for record in text.read.records}
    for number, section in enumerate(text.sections):
        for key, value in section.trailers if number not in decided else ():
            if key == SUBJECTS:
                message = "'Subjects:' has no 'Decision:' to go with, so nothing is recorded"
                yield Finding(NO_DECISION, message, text.line_of(SUBJECTS, value))


def _without_reason(text: MessageText) -> Iterator[Finding]:
    for record in text.read.records:
        explained = record.rejected or record.constraints or may_give_reason(record.rationale)
        if not explained:
            message = f"{quoted(record.rationale)} says what, but not why; add 'because …'"
            yield Finding(NO_REASON, message, text.line_of(DECISION, record.rationale))


def _from_the_reader(text: MessageText, warning: str) -> Finding:
    if warning.startswith(NOT_A_GUARD):
        key, _, value = warning.partition("'")[2].rpartition("' was skipped")[0].partition(": ")
        return Finding(UNCLEAR_GUARD, warning, text.line_of(key, value[:20]))
    if DECIDED_IN in warning:
        return Finding(NO_DECISION, warning, text.line_of(DECIDED_IN))
    return Finding(TOO_LONG, warning)


def text_findings(text: MessageText) -> list[Finding]:
    """All that can be said without the repository."""
    unread = {finding.line: finding for finding in _in_markup(text)}
    return [
        *unread.values(),
        *(finding for finding in _misspelt(text) if finding.line not in unread),
        *_empty(text),
        *_orphaned_subjects(text),
        *_without_reason(text),
        *(_from_the_reader(text, warning) for warning in text.read.warnings),
    ]


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: finding.line or 0)
