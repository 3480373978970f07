"""Where Markdown begins under a trailer, as it does in a pull request's description."""

import re
from collections.abc import Sequence

# Left as text: a hook compiles only those that it comes to use.
_BLOCK = (
    r" {0,3}#{2,6}(?:\s|$|[A-Z])|(?:\*\*[^*]+\*\*|__[A-Z][^_]*__):?$|\*\*[^*]+(?::\*\*|\*\*:)"
    r"|[*_=]{3,}$|\|.*\|$|!\[.*\]\(|\s*[-*+] +\[[ xX]\]"
    r"|(?i:</?(?:details|summary|h[1-6]|[uo]l|table|blockquote|p|br|hr|img)\b[^<>]*>(?:<|$)"
    r"|<(?:h[1-6]|summary)>)"
)
_ITEM = r"(?:[-*+•]|(\d{1,3})[.)])\s+\S"
_COLUMNS = (72, 80)
_LONGEST_ITEM = 20  # lines
_LONGEST_HEADING = 4  # words, of one that only its underline marks


def _is_underlined(line: str, following: str, previous: str) -> bool:
    """Three dashes also end a mailed patch's message, whose last line may be any wrapped one."""
    if not line[0].isupper() or line.endswith(".") or len(line.split()) > _LONGEST_HEADING:
        return False
    if following == "---":
        return previous.endswith(".") or len(f"{previous} {line}") < _COLUMNS[0]
    return bool(re.fullmatch("={3,}|-{4,}", following))


def _starts_a_list(line: str, below: Sequence[str], previous: str, unfinished: bool) -> bool:
    """A lone item may be a dash, a plus or a number that a wrap has put first."""
    if not (item := re.match(_ITEM, line)):
        return False
    if any(map(re.compile(_ITEM).match, below)):
        return True
    if unfinished or item[1] not in (None, "1"):
        return False
    mark, word = line.split()[:2]
    is_full = any(len(previous) <= most <= len(previous) + len(mark) for most in _COLUMNS)
    return not is_full or previous.endswith(".") or word[0].isupper()


def ends_value(value: Sequence[str], lines: Sequence[str], number: int, unfinished: bool) -> bool:
    """Whether this line is no part of the trailer above, whose lines so far are `value`.

    A list is part of one that leads up to it: with a colon, or by being empty.
    """
    line, previous, below = lines[number], lines[number - 1], lines[number + 1 : number + 4]
    if line.lstrip()[0].isalpha():
        return not unfinished and bool(below) and _is_underlined(line, below[0], previous)
    if re.match(_BLOCK, line) and not (unfinished and line[0] in "*_|"):
        return True
    if not value[-1].strip() or previous.endswith((":", "：")):
        return False
    if not _starts_a_list(line, below, previous, unfinished):
        return False
    return not any(map(re.compile(_ITEM).match, value[max(len(value) - _LONGEST_ITEM, 1) :]))
