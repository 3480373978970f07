"""A pattern as text: its words whole, with any spacing between its pieces."""

import re
from collections.abc import Iterator
from functools import lru_cache

from neuro_decisions.model.text import is_unspaced

METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z\d_]*)?|\$\$?[A-Z_][A-Z\d_]*\b")
# `5` is no word of `5.5`, nor `--no-cache` of `--no-cache-dir`.
_WORD_STARTS, _WORD_ENDS = r"(?<!\w)(?<!\w-)(?<!\d\.)", r"(?!\w|-\w|(?<=\d)\.\d)"


@lru_cache(2000)
def words_of(pattern: str) -> list[str]:
    """What any text that matches must hold, as code or not. The longest comes first."""
    return sorted(re.findall(r"\w+", METAVARIABLE.sub(" ", pattern)), key=len, reverse=True)


def _is_spaced_word(piece: str) -> bool:
    return (piece.isalnum() or piece == "_") and not is_unspaced(piece)


@lru_cache(2000)
def _compiled(pattern: str) -> re.Pattern[str]:
    """Every piece is escaped and nothing is tried twice, so the time is linear in the text."""
    spelt, last = "", ""
    for piece in re.findall(r"\w+|\S", pattern):
        if last:
            spelt += r"\s++" if _is_spaced_word(last) and _is_spaced_word(piece[0]) else r"\s*+"
        spelt, last = spelt + re.escape(piece), piece[-1]
    opening = _WORD_STARTS if _is_spaced_word(pattern[0]) else ""
    return re.compile(opening + spelt + (_WORD_ENDS if _is_spaced_word(last) else ""))


def offsets(pattern: str, text: str) -> Iterator[int]:
    return (found.start() for found in _compiled(pattern).finditer(text))
