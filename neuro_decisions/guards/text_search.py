"""A pattern as text: its words whole, with any spacing between its pieces."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from neuro_decisions.model.text import UNSPACED

METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z\d_]*)?|\$\$?[A-Z_][A-Z\d_]*\b")


@lru_cache(2000)
def words_of(pattern: str) -> list[str]:
    """What any text that matches must hold, as code or not. The longest comes first."""
    return sorted(re.findall(r"\w+", METAVARIABLE.sub(" ", pattern)), key=len, reverse=True)


def _piece(text: str) -> re.Pattern[str]:
    """`5` is no word of `5.5`, nor `--no-cache` of `--no-cache-dir`.

    In a script without spaces each character is one. Those ranges are slow to compile.
    """
    unspaced = "" if text.isascii() else "".join(f"{chr(a)}-{chr(b)}" for a, b in UNSPACED)
    letters = rf"[^\W{unspaced}]++"
    return re.compile(rf"{letters}(?:(?:-|(?<=\d)\.(?=\d)){letters})*+|\S")


@lru_cache(2)
def _spaced(text: str) -> str:
    return f" {' '.join(_piece(text).findall(text))} "


def offsets(pattern: str, text: str) -> Iterator[int]:
    """Both are cut into pieces and joined alike, so one search in linear time finds it."""
    sought, spaced = _spaced(pattern), _spaced(text)
    pieces, at, passed = _piece(text).finditer(text), 0, 0
    while (found := spaced.find(sought, at)) >= 0:
        yield next(islice(pieces, spaced.count(" ", passed, found), None)).start()
        at, passed = found + len(sought) - 1, found + 1
