"""Another project's words, which a bot that updates dependencies quotes in its message."""

import re
from collections.abc import Iterator, Sequence

# Left as text: few messages come to need them.
_NOTES = r"(?:release[ -]?notes?|change ?logs?|changes|commits|what's (?:changed|new))"
_HEADING = (
    rf"(?:#{{1,6}} +|\*\*|<h\d>)\W{{0,4}}{_NOTES}\b|(?:release notes|changelog)(?:\b.{{0,60}}:)?$"
)
_MAY_QUOTE = rf"(?i)(?:<details|<blockquote|{_HEADING})"
_OPENINGS = ("#", "**", "<", "release", "changel")  # of whatever that matches
_SUMMARY = rf"(?is)<summary>.{{0,200}}?(?:\b{_NOTES}\b|[\w.-]/[\w.-]|\d\.\d).{{0,200}}?</summary>"
_VERSION_HEADING = r"(?:#{1,6} +|<h\d>).{0,60}\d\.\d"
_UPDATE = (
    r"(?i).{0,40}?(?:\(deps|\bdeps:|\b(?:bump|update|upgrade|pin|roll)s?\b.{0,120}"
    r"(?:\b(?:to|from) v?\d|\bdependenc|\bgroup\b|\bdigest\b|\bmonorepo\b))"
)
_UPDATE_BY_A_BOT = r"(?i).{0,40}?\b(?:deps|bump|update|upgrade|pin|roll|sync|vendor|import)s?\b"
_SIGNS_OF_A_BOT = (
    r"(?im)^(?:<p><em>|\*)?Sourced from |^Bumps \[|^This [PM]R contains the following updates"
    r"|(?:renovate|dependabot|depfu|snyk|pyup)[ -]?\[?bot\b|<!-- ?renovate"
)
_OWN_AGAIN = r"(?i)#{1,6} +Configuration$|Dependabot will |This [PM]R (?:was|has been) generated"


def is_bot(author: str) -> bool:
    return bool(re.search(r"(?i)\bbot\]?$|^(?:dependabot|renovate|depfu|scala.steward)", author))


def _closing(lines: Sequence[str], start: int, tag: str) -> int | None:
    """The line after that which closes the element, if any does."""
    depth = 0
    for number in range(start, len(lines)):
        line = lines[number].lower()
        depth += line.count(f"<{tag}") - line.count(f"</{tag}>")
        if depth <= 0:
            return number + 1
    return None


def _end_of_notes(lines: Sequence[str], start: int, by_bot: bool) -> int:
    """Where nothing marks it, the last paragraph of a person's message is their own."""
    rest = range(start + 1, len(lines))
    if own := next((n for n in rest if re.match(_OWN_AGAIN, lines[n])), None):
        return own
    ruled = max((n for n in rest if re.fullmatch("-{3,}", lines[n])), default=None)
    last = max((n for n in rest if lines[n] and not lines[n - 1]), default=len(lines))
    return ruled or (len(lines) if by_bot else last)


def _quotations(lines: Sequence[str], by_bot: bool) -> Iterator[range]:
    is_update = bool(re.match(_UPDATE_BY_A_BOT if by_bot else _UPDATE, lines[0]))
    marked = bool(re.search(_SIGNS_OF_A_BOT, "\n".join(lines)))
    quotes = is_update or marked or by_bot
    folds = any(line.lstrip().lower().startswith("<details") for line in lines)
    number, headed, unclosed = 1, False, set()
    while number < len(lines):
        line, end = lines[number].lstrip().lower(), None
        tag = next((t for t in ("details", "blockquote") if line.startswith(f"<{t}")), None)
        if tag and tag not in unclosed:
            opening = " ".join(lines[number : number + 4])[:1000]
            named = (headed or re.search(_SUMMARY, opening)) and (
                quotes or "upstream" in opening.lower()
            )
            if tag == "blockquote" or named or (is_update and by_bot):
                end = _closing(lines, number, tag)
                if not end:  # cut short for its length
                    unclosed.add(tag)
                    end = _end_of_notes(lines, number, by_bot) if quotes else None
        elif line.startswith(("#", "**", "<h")) or re.match(_HEADING, line):
            headed = bool(re.match(_HEADING, line))
            versions = (re.match(_VERSION_HEADING, one) for one in lines[number : number + 8])
            if headed and not folds and (is_update or marked) and (by_bot or any(versions)):
                end = _end_of_notes(lines, number, by_bot)
        if end:
            yield range(number, end)
        number = max(end or 0, number + 1)


def without_quoted_notes(lines: list[str], author: str) -> list[str]:
    """With a blank line for each that is quoted."""
    marked = (line for line in map(str.lstrip, lines) if line[:7].lower().startswith(_OPENINGS))
    if not any(re.match(_MAY_QUOTE, line) for line in marked):
        return lines
    kept = list(lines)
    for quoted in _quotations(lines, is_bot(author)):
        kept[quoted.start : quoted.stop] = [""] * len(quoted)
    return kept
