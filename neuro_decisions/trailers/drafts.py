"""A commit message as it stands in the editor, before git has cleaned it."""

import re

_SCISSORS = re.compile(r"^(\S+) -{24} >8 -{24}\r?$", re.MULTILINE)
_AUTOMATIC = "#;@!$%^&|:"  # what `core.commentChar = auto` chooses among
# What can be wrong: a line that starts like a trailer, other than `Signed-off-by` and its kind, or
# prose that speaks of a decision.
_KEYED_LINE = re.compile(
    r"(?:[\r\n]|\\n)[ \t*_-]*(?![\w-]*-[Bb]y:)[A-Za-z][\w -]{2,20}[*\s]{0,3}[:：]"
    r"|(?i:decision|supersedes|invalidates|reaffirms|takes-back|ADR.?\d|\b[0-9a-f]{12}\b)|^\s*Deci"
)


def above_scissors(text: str) -> str:
    """Without the diff that `git commit --verbose` appends."""
    return text[: found.start()] if (found := _SCISSORS.search(text)) else text


def worth_checking(message: str) -> bool:
    """A cheap look that spares most messages the parser. It may only err towards yes."""
    return bool(_KEYED_LINE.search(message))


def comment_mark(setting: str | None, text: str = "") -> str:
    """What starts a comment in `text`, given `core.commentChar`."""
    if found := _SCISSORS.search(text):
        return found[1]
    if setting != "auto":
        return setting or "#"
    last = text.rstrip().rpartition("\n")[2][:1]
    return last if last and last in _AUTOMATIC else "#"


def numbered(text: str) -> dict[int, str]:
    return dict(enumerate(re.split(r"\r\n|\r|\n", above_scissors(text)), 1))


def draft_lines(text: str, mark: str) -> dict[int, str]:
    """The lines that git will keep, by their numbers in the file."""
    return {number: line for number, line in numbered(text).items() if not line.startswith(mark)}
