"""What a decision is about: the names in its `Subjects:` line and in its backticks."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

LONGEST_SUBJECT = 200

_QUOTED = re.compile(r"`+([^`]+)`+")
_ITEM = re.compile(r"(?:\([^()]{0,200}\)|<[^<>]{0,200}>|[^,;、，；])+")
_SYMBOL = re.compile(r"(?=.*[^\W\d])[^\s(]+(\(.*\))?")


def unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))


def _is_name(word: str) -> bool:
    return not word.isalpha() or not (word.islower() or word.istitle() or word.isupper())


def _unquoted(text: str) -> list[str]:
    """Commas part subjects. So do spaces, between words that are all plainly code."""
    found = []
    for item in _ITEM.findall(text):
        words = item.strip(" `'\"").removesuffix(".").split()
        if words[:1] in (["and"], ["&"]):
            del words[0]
        names = [word for word in words if word != "and"]
        if all(map(_is_name, names)) and not any(mark in item for mark in "(<"):
            found += names
        else:
            found.append(" ".join(words))
    return [subject for subject in found if any(map(str.isalnum, subject))]


def stated_subjects(value: str) -> tuple[str, ...]:
    """The names in a `Subjects:` value, with or without backticks."""
    found: list[str] = []
    for number, piece in enumerate(_QUOTED.split(value)):
        if number % 2:
            found.append(piece.strip())
        elif piece and not piece.strip().startswith(
            ("(", "—", "- ")
        ):  # a remark on the name before it
            found += _unquoted(piece)
    return unique(found)


def backticked_symbols(text: str) -> tuple[str, ...]:
    """The backticked names in prose; commands and expressions are not names."""
    if "`" not in text:
        return ()
    quoted = (piece.strip() for piece in _QUOTED.findall(text))
    return unique(p for p in quoted if len(p) <= LONGEST_SUBJECT and _SYMBOL.fullmatch(p))
