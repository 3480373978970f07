"""Where in one file a pattern stands: as code where ast-grep knows the language, else as text."""

import contextlib
import json
from collections.abc import Iterable, Sequence
from itertools import islice

from neuro_decisions.confined import calls
from neuro_decisions.guards import text_search
from neuro_decisions.model.text import shorten
from neuro_decisions.source.languages import guarded_language

Lines = list[tuple[int, str]]  # each match's line number, from 1, and that line

MOST_MATCHES = 200  # of a pattern in a file
_LONGEST_PARSED = 1 << 20  # characters
_LONGEST_LINE = 160
_CHILD = "neuro_decisions.guards.syntax_search"
_LEAST_SECONDS, _SECONDS_A_CHARACTER = 2.0, 4e-6


def text_of(source: bytes) -> str:
    """Empty for a binary file."""
    text = source.decode(json.detect_encoding(source), "replace")
    return "" if "\0" in text else text


def may_match(pattern: str, text: str) -> bool:
    """A quick look, which spares nearly every file the parser."""
    return bool(text) and all(word in text for word in text_search.words_of(pattern))


def _lines(text: str, offsets: Iterable[int]) -> Lines:
    found, number, last = [], 1, 0
    for offset in islice(offsets, MOST_MATCHES):
        number, last = number + text.count("\n", last, offset), offset
        start = max(text.rfind("\n", 0, offset) + 1, offset - _LONGEST_LINE // 2)
        line = text[start : start + 2 * _LONGEST_LINE].partition("\n")[0]
        found.append((number, shorten(line.strip(), _LONGEST_LINE)))
    return found


def find(language: str | None, text: str, patterns: Sequence[str]) -> list[Lines]:
    """For each pattern. With no language, or a text that defeats the parser, they are text."""
    if language and len(text) <= _LONGEST_PARSED:
        seconds = _LEAST_SECONDS + len(text) * _SECONDS_A_CHARACTER * (1 + len(patterns) / 4)
        with contextlib.suppress(calls.Crashed):
            found = calls.call(seconds, f"{_CHILD}.search", language, text, list(patterns))
            return [_lines(text, offsets) for offsets in found]
    return [_lines(text, text_search.offsets(pattern, text)) for pattern in patterns]


def lines_in(path: str, source: bytes, pattern: str) -> Lines:
    text = text_of(source)
    return find(guarded_language(path), text, [pattern])[0] if may_match(pattern, text) else []


def parses(language: str, pattern: str) -> bool:
    """If not, it is matched there as text, outside comments."""
    try:
        return bool(calls.call(_LEAST_SECONDS, f"{_CHILD}.parses", language, pattern))
    except calls.Crashed:
        return False
