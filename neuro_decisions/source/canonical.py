"""Source text in a form that no formatter and no comment can change."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

from neuro_decisions.source import indentation
from neuro_decisions.source.alignment import leading
from neuro_decisions.source.markdown_lists import without_list_markers
from neuro_decisions.source.masking import STRING, checksum, mask
from neuro_decisions.source.parentheses import ONE_TUPLE, without_idle_parentheses
from neuro_decisions.source.syntax import (
    BASH,
    PLAIN,
    PROSE,
    PYTHON,
    SCRIPT,
    STYLES,
    YAML,
    C,
    Syntax,
    syntax_of,
)

LARGEST_READ_AS_CODE = 1 << 20  # bytes; a longer file is compared as plain lines

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SNIFFED = 8000  # as far as git looks for a NUL
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\v\f\r\x1b")
_MOST_CONTROLS = 0.05  # their share of a text; of random bytes it is twice that

_PASSAGES_KEPT = 32_000
_LONGEST_KEPT = 10_000  # characters
_END = "\nend"  # a string or a comment that is left open swallows this

_FIRM_COMMA = "¸"  # one that cannot be dropped: `f(a, -b)` is not `f(a - b)`
_NUMBER = (
    r"[\d.](?<![\w.§].)(?!(?<=\d)\d*+(?![\w.])|(?<=\.)\D)"  # but no plain integer, and no mere dot
    r"(?:(?<=0)[xXbBoO]\w++|\d*+(?:(?<!\.)\.(?!\.)\d*+)?(?:[eE][-+]?\d++)?)"
)
_FIRM_SPACE = "·"
_BETWEEN_STRINGS = rf"({STRING}\d++\s*+),(\s*+)(?=[a-zA-Z]{{0,2}}{STRING})"  # else they are one
_SPACE = f"{STRING}{checksum(' ')}"
# What each formatter is known to rewrite: a text without which the search is not worth making, a
# pattern and its replacement. Line breaks are kept.
_REWRITES = {
    PYTHON.name: (
        ("", rf"[uU](?<!\w.)(?={STRING})", ""),
        ("F", rf"F(?<!\w.)(?=[rR]?[{STRING}«])", "f"),
        ("B", rf"B(?<!\w.)(?=[rR]?[{STRING}«])", "b"),
        ("b", rf"b(?<!\w.)([rR])(?=[{STRING}«])", r"\1b"),
        ("f", rf"f(?<!\w.)([rR])(?=[{STRING}«])", r"\1f"),
        (",", rf"((?:{indentation.DEPTH}|for )[\w.]++),(?= *(?:=(?!=)|in\b))", rf"\1{ONE_TUPLE}"),
        ("class", r"(class +\w+) *\( *\)", r"\1"),
    ),
    BASH.name: (("", r"[ \t](?<=[^\s|&;<>(){}+\\].)[ \t]*+(?=[^\s|&;<>(){}+\\])", _FIRM_SPACE),),
    # `.a .b` selects another element than `.a.b`.
    STYLES.name: (("", r" (?<=[\w\])] ) *+(?=[.#\[:\w][^{};\n]{0,200}+\{)", _FIRM_SPACE),),
    SCRIPT.name: (
        ("|", r"([=:(<,\[]\s*+)\|(?!\|)", r"\1"),  # the leading bar of a wrapped union type
        ("(typeof", r"\((typeof [\w.]++)\)(?=\[)", r" \1"),
        ("new ", r"(new [\w.]++) *\(\)", r"\1"),
        (_SPACE, rf"\{{{_SPACE}\}}", " "),  # how JSX keeps a space at the end of a line
    ),
    PROSE.name: (
        ("", r"(?m)^[-=:| \t]++$", ""),
        (" - ", r" -(?= )", ""),  # the marker of a list that was folded into a paragraph
        ("", r"[*_\\\"'`,;()|#]+", " "),
    ),
}


class Code(NamedTuple):
    """The lines of a file that say something."""

    numbers: list[int]  # where each is in the file, from 1
    texts: list[str]
    keys: list[str]  # the texts without spaces: equal keys are the same line
    separators: str

    def part(self, start: int, stop: int) -> Code:
        lines = slice(start, stop)
        return Code(self.numbers[lines], self.texts[lines], self.keys[lines], self.separators)

    def tokens(self, index: int) -> list[str]:
        """What is left of a line when its layout is forgotten altogether."""
        return _token(self.separators).findall(self.texts[index])

    def stream(self, lines: Iterable[int] | None = None) -> str:
        """Quicker than the tokens of these lines, or of all, and always equal where those are."""
        keys = self.keys if lines is None else [self.keys[index] for index in lines]
        return _unseparated("".join(keys))

    def streams(self, lines: Sequence[int]) -> list[str]:
        """The stream of each of these lines."""
        text = "\n".join([self.keys[index] for index in lines])
        return _unseparated(text).split("\n") if lines else []

    def streams_as(self, other: Code) -> bool:
        """Whether the streams are equal. Most that are not part within a few lines."""
        start = leading(self.keys, other.keys)
        own, others = (code.part(start, start + 10).stream() for code in (self, other))
        return (own.startswith(others) or others.startswith(own)) and (
            self.stream() == other.stream()
        )

    def fingerprint(self) -> int:
        return checksum(" ".join(_token(self.separators).findall("\n".join(self.texts))))


def _unseparated(text: str) -> str:
    return text.replace(",", "").replace(";", "").replace(_FIRM_COMMA, "")


@cache
def _token(separators: str) -> re.Pattern[str]:
    return re.compile(rf"\w+|[^\s{separators}]")


def decode(source: bytes, errors: str = "surrogateescape") -> str:
    text = source.decode("utf-8-sig", errors)
    return text.replace("\r\n", "\n") if b"\r" in source else text


def is_binary(path: str, source: bytes) -> bool:
    """Git takes one NUL for proof, but a string in a source file may hold one."""
    start = source[:_SNIFFED]
    if b"\0" not in start:
        return start.startswith(_LFS_POINTER)
    odd = len(start) - len(start.translate(None, _CONTROLS))
    if syntax_of(path, decode(start[:200])) is not PLAIN:
        return odd > max(len(start) * _MOST_CONTROLS, 2)
    # The last bytes may be half of a character.
    return odd > len(start) * _MOST_CONTROLS or "\ufffd" in start.decode(errors="replace")[:-1]


class _Passage(NamedTuple):
    numbers: tuple[int, ...]
    texts: tuple[str, ...]
    keys: tuple[str, ...]
    length: int  # in lines
    closed: bool  # no string, comment or grouping parenthesis goes on past its end


def canonical(path: str, text: str, *, plain: bool = False) -> Code:
    """Read a passage at a time, as the versions of a file have most of theirs in common."""
    syntax = PLAIN if plain else syntax_of(path, text)
    parts = re.split(syntax.seam, text) if syntax.seam else [text]
    code = Code([], [], [], syntax.separators)
    at, count, line = 0, 1, 0
    while at < len(parts):
        joined = "\n".join(parts[at : at + count])
        last = at + count >= len(parts)
        passage = (_remembered if len(joined) <= _LONGEST_KEPT else _passage)(joined, syntax, last)
        if not (passage.closed or last):
            count *= 2
            continue
        code.numbers.extend([line + number for number in passage.numbers])
        code.texts.extend(passage.texts)
        code.keys.extend(passage.keys)
        at, count, line = at + count, 1, line + passage.length
    return code


def _passage(text: str, syntax: Syntax, last: bool) -> _Passage:
    end = "" if last else _END
    masked = mask(text + end, syntax)
    text, closed = _normalised(masked.removesuffix(end), syntax)
    texts = text.split("\n")
    squeezed = _without_spaces(text).split("\n")
    # A firm comma between two lines belongs to neither: it comes and goes with the other one.
    loose = syntax.separators and syntax.separators + _FIRM_COMMA
    keys = [key.strip().strip(loose) for key in squeezed]
    return _Passage(
        tuple(compress(range(1, len(keys) + 1), keys)),
        tuple(compress(texts, keys)),
        tuple(map(sys.intern, filter(None, keys))),  # so that equal lines compare at a glance
        len(texts),
        closed and masked.endswith(end),
    )


def _without_spaces(text: str) -> str:
    """Bytes do this several times as fast."""
    raw = text.encode("utf-8", "surrogatepass")
    return raw.translate(None, b" \t").decode("utf-8", "surrogatepass")


_remembered = lru_cache(_PASSAGES_KEPT)(_passage)


def _normalised(text: str, syntax: Syntax) -> tuple[str, bool]:
    """Of text that is masked; and whether its grouping parentheses all close."""
    closed = True
    if syntax is PYTHON:
        text = indentation.mark_python(text)
    elif syntax is YAML:
        text = indentation.mark_yaml(text)
    elif syntax is PROSE:
        text = without_list_markers(text)
    for sign, pattern, replacement in _REWRITES.get(syntax.name, ()):
        if sign in text:
            text = re.sub(pattern, replacement, text)
    if syntax.expressions or syntax is STYLES:
        text = re.sub(_NUMBER, _plain_number, text)
    if syntax.expressions:
        text, closed = without_idle_parentheses(text, python=syntax is PYTHON)
        text = re.sub(r",(\s*+)(?=[-+*&(\[])", rf"\1{_FIRM_COMMA}", text)
    if syntax is PYTHON or syntax is C:
        text = re.sub(_BETWEEN_STRINGS, rf"\1\2{_FIRM_COMMA}", text)
    return text.lower() if syntax is STYLES else text, closed


def _plain_number(found: re.Match[str]) -> str:
    """`0XFF` is `0xff`, `1.50` is `1.5`, and `.5` is `0.5`; but `1.0` is not `1`."""
    number = found[0].lower()
    if number.isdigit() or not number.strip(".")[:1].isdigit() or "x" in number:
        return number if number[0] != "." else found[0]
    digits, e, exponent = number.partition("e")
    whole, point, fraction = digits.partition(".")
    return f"{whole or 0}{point}{fraction.rstrip('0')}{e}{exponent.lstrip('+')}"
