"""The definitions in a source file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE, canonical, decode, is_binary
from neuro_decisions.source.grammars import DEEPEST, LONGEST_NAME, SCOPE, SETTINGS, VALUE, Found
from neuro_decisions.source.languages import has_definitions, language_of, settings_form
from neuro_decisions.source.masking import scanner
from neuro_decisions.source.names import name_parts
from neuro_decisions.source.parsing import excerpts
from neuro_decisions.source.parsing.parser import Refusals, Unparsable, parse
from neuro_decisions.source.setting_keys import key_parts, settings_in, subject_parts
from neuro_decisions.source.syntax import syntax_of

__all__ = [
    "Definition",
    "changed_definitions",
    "defining",
    "definitions",
    "fingerprint",
    "has_definitions",
    "may_define",
]

_LARGEST_SETTINGS = 300_000  # bytes; a longer file holds data
_WIDEST_MARGIN = 200
_WORD = re.compile(r"\b[^\W\d]{3}\w*+")
_KEY = "key"  # a value in a settings file


class Definition(NamedTuple):
    name: str  # qualified, with dots in every language: `Table.transform`
    kind: str  # function, type, value or scope
    first: int  # lines, from 1
    last: int
    start: int  # characters
    text: str  # with its decorators, and the indentation before it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def definitions(path: str, source: bytes, refusals: Refusals | None = None) -> list[Definition]:
    """In the file's order, each before those inside it. Empty if the file cannot be parsed."""
    try:
        text = _text(path, source)
        return _placed(text, _found(path, text, refusals))
    except Unparsable:
        return []


def defining(
    path: str, source: bytes, subject: str, refusals: Refusals | None = None
) -> list[Definition] | None:
    """The definitions that `subject` may mean. None if the file cannot be parsed."""
    if not may_define(path, source, subject):
        return []
    try:
        text = _text(path, source)
        excerpt = excerpts.mentioning(path, text, _wanted(path, subject)[-1])
        found = excerpt and _parsed(path, excerpt.text, refusals)
        if excerpt and found is not None:
            found = [(*each[:2], *excerpt.extent(*each[2:])) for each in found]
        else:
            found = _found(path, text, refusals)
    except Unparsable:
        return None
    return _placed(text, _named(path, found, subject))


def _text(path: str, source: bytes) -> str:
    largest = _LARGEST_SETTINGS if settings_form(path) else LARGEST_READ_AS_CODE
    if not has_definitions(path) or len(source) > largest or is_binary(path, source):
        raise Unparsable
    # The parser takes neither a NUL nor a stray byte, and their stand-ins must differ.
    return decode(source, "replace").replace("\0", "\u2400")


def _found(path: str, text: str, refusals: Refusals | None) -> Sequence[Found]:
    return _parsed(path, text, refusals, strict=False) or ()


def _parsed(
    path: str, text: str, refusals: Refusals | None, *, strict: bool = True
) -> Sequence[Found] | None:
    """If `strict`, None for unsound code: an excerpt may have been cut in the wrong place."""
    if language := language_of(path):
        return parse(path, language, text, refusals, strict=strict)
    if (form := str(settings_form(path))) not in SETTINGS:
        return _qualified(text, settings_in(path, text, form))
    keys = parse(path, form, text, refusals, strict=strict)
    return keys and _qualified(text, ((name, start, end) for name, _, start, end in keys))


def _qualified(text: str, keys: Iterable[tuple[str, int, int]]) -> list[Found]:
    found: list[Found] = []
    around: list[Found] = []
    for name, start, end in keys:
        while around and around[-1][3] <= start:
            around.pop()
        if len(around) < DEEPEST and (parts := key_parts(name)):
            qualified = ".".join([*(outer[0] for outer in around[-1:]), *parts])
            last = start + len(text[start:end].rstrip())
            found.append((qualified[:LONGEST_NAME], _KEY, start, last))
            around.append(found[-1])
    return found


def _placed(text: str, found: Sequence[Found]) -> list[Definition]:
    placed: list[Definition] = []
    extent = None
    breaks = [*accumulate(len(line) + 1 for line in text.split("\n"))] if found else []
    for name, kind, start, end in found:
        above = bisect_right(breaks, start)
        margin = breaks[above - 1] if above else 0
        if (start, end) == extent:  # one statement has several names, which share its text
            placed.append(placed[-1]._replace(name=name))
            continue
        extent, own = (start, end), text[start:end]
        # Its depth is part of its text, and the dash before a YAML key is not.
        if start - margin < _WIDEST_MARGIN:
            before = text[margin:start]
            if kind == _KEY and not before.strip(" \t-"):
                own, start = " " * len(before) + own, margin
            elif before.isspace():
                own, start = before + own, margin
        lines = above + 1, above + 1 + own.count("\n", 0, -1)
        placed.append(Definition(name, VALUE if kind == _KEY else kind, *lines, start, own))
    return placed


def _wanted(path: str, subject: str) -> tuple[str, ...]:
    """In Rust, `retry!` is the macro `retry`; in Ruby it is a name of its own."""
    if form := settings_form(path):
        return subject_parts(subject, form)
    return name_parts(subject.replace("!", "") if language_of(path) == "rust" else subject)


def _named(path: str, found: Sequence[Found], subject: str) -> list[Found]:
    """A subject may add the file's folders and name in front."""
    wanted = _wanted(path, subject)
    places = {*re.split(r"[/.]", path), *re.findall(r"\w+", path)}
    meant = []
    for definition in found if wanted else ():
        parts = tuple(definition[0].split("."))
        shared = min(len(parts), len(wanted))
        if parts[-shared:] == wanted[-shared:] and places.issuperset(wanted[:-shared]):
            meant.append(definition)
    return meant


def may_define(path: str, source: bytes, subject: str) -> bool:
    """A quick look, to spare the parser."""
    parts = _wanted(path, subject)
    return has_definitions(path) and bool(parts) and parts[-1].encode() in source


def fingerprint(path: str, texts: Iterable[str]) -> str:
    """Equal for the same definitions, in whatever order and however they are formatted."""
    return " ".join(sorted(f"{canonical(path, text).fingerprint():x}" for text in texts))


def changed_definitions(
    path: str, old: bytes | None, new: bytes | None, refusals: Refusals | None = None
) -> list[str]:
    """The names of those added, changed or removed. A change counts for the innermost only."""
    try:
        texts = [_text(path, side or b"") for side in (old, new)]
        sides = _where_they_differ(path, texts, refusals) or [
            _placed(text, _found(path, text, refusals)) for text in texts
        ]
    except Unparsable:
        return []
    before, after = map(_own_texts, sides)
    differ = cache(partial(_differ, path))
    return [
        name
        for name in after | before
        if name not in before
        or name not in after
        or differ(tuple(before[name]), tuple(after[name]))
    ]


def _differ(path: str, old: Sequence[str], new: Sequence[str]) -> bool:
    """In more than layout and comments. Mostly a new name shows it, at a fraction of the cost."""
    if old == new:
        return False
    if language_of(path):
        code = " ".join(scanner(syntax_of(path, "")).sub(" ", text) for text in new)
        if not set(_WORD.findall(code)).issubset(_WORD.findall(" ".join(old))):
            return True
    return fingerprint(path, old) != fingerprint(path, new)


def _where_they_differ(
    path: str, texts: Sequence[str], refusals: Refusals | None
) -> list[list[Definition]] | None:
    """The definitions of two texts, less what both have alike. None if only the whole will do."""
    sides, homes = [], []
    for excerpt in excerpts.differing(path, *texts):
        if (found := _parsed(path, excerpt.text, refusals)) is None:
            return None
        sides.append(_placed(excerpt.text, found))
        held = ((*each[:2], excerpt.cuts_within(*each[2:])) for each in found)
        homes.append([each for each in held if each[2]])
    # What was left out has changed all the same if its class, say, has another name.
    return sides if sides and homes[0] == homes[1] else None


def _own_texts(found: Sequence[Definition]) -> dict[str, list[str]]:
    """The text under each name, less that of the definitions inside it."""
    texts: dict[str, list[str]] = {}
    for index, definition in enumerate(found):
        pieces, done, end = [], 0, definition.end
        for later in range(index + 1, len(found)):
            inner = found[later]
            if inner.start >= end:
                break
            if inner.start - definition.start >= done and inner.text != definition.text:
                pieces.append(definition.text[done : inner.start - definition.start])
                done = inner.end - definition.start
        if definition.kind != SCOPE:
            texts.setdefault(definition.name, []).append("".join(pieces) + definition.text[done:])
    return texts
