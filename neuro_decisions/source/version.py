"""One version of a file, read no further than it has to be."""

from __future__ import annotations

import re
from functools import cached_property

from neuro_decisions.source import routine_lines
from neuro_decisions.source.canonical import (
    LARGEST_READ_AS_CODE,
    Code,
    canonical,
    decode,
    is_binary,
)
from neuro_decisions.source.definitions import Definition, defining, definitions, fingerprint
from neuro_decisions.source.generated import without_data_uris
from neuro_decisions.source.parsing.parser import Refusals

_WORD = re.compile(r"\w+")
_TERM = re.compile(r"\w+|[<>=!]==?|&&|\|\||!(?=[\w(])|(?<= )[-+*/%<>](?= )")


class Version:
    """`source` is None for a file that is not there."""

    def __init__(
        self,
        path: str,
        source: bytes | None,
        refusals: Refusals | None = None,
        *,
        plain: bool = False,
    ) -> None:
        self.refusals = refusals
        self._defining: dict[str, list[Definition] | None] = {}
        self.path = path
        self.exists = source is not None
        self.source = source or b""
        self._as_plain = plain
        self._terms: dict[int, frozenset[str]] = {}

    @cached_property
    def _read(self) -> bytes:
        """An inlined image must not make a short program too long to read."""
        is_long = len(self.source) > LARGEST_READ_AS_CODE
        return without_data_uris(self.source) if is_long else self.source

    @property
    def plain(self) -> bool:
        return self._as_plain or len(self._read) > LARGEST_READ_AS_CODE

    @cached_property
    def as_plain(self) -> Version:
        return Version(self.path, self.source if self.exists else None, self.refusals, plain=True)

    @property
    def binary(self) -> bool:
        return is_binary(self.path, self.source)

    @cached_property
    def _text(self) -> str:
        return decode(self._read)

    @cached_property
    def code(self) -> Code:
        return canonical(self.path, self._text, plain=self.plain)

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def line(self, index: int) -> str:
        """A line of `code`, as it was written."""
        return self._lines[self.code.numbers[index] - 1]

    def words(self, index: int) -> set[str]:
        """Those of a line of `code`, the ones in its strings too."""
        return set(_WORD.findall(self.line(index)))

    def terms(self, index: int) -> frozenset[str]:
        """Its words and its operators."""
        if index not in self._terms:
            self._terms[index] = frozenset(_TERM.findall(self.line(index)))
        return self._terms[index]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.code.keys)

    @cached_property
    def imports(self) -> set[int]:
        return routine_lines.import_lines(self.path, self._text)

    @cached_property
    def test_modules(self) -> list[range]:
        return routine_lines.test_modules(self.path, self._text)

    @cached_property
    def fingerprint(self) -> int:
        return self.code.fingerprint()

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(self.path, self._read, self.refusals)

    def can_tell(self, subject: str) -> bool:
        """Whether it is known what the file defines under that name."""
        if subject not in self._defining:
            self._defining[subject] = defining(self.path, self._read, subject, self.refusals)
        return self._defining[subject] is not None

    def defining(self, subject: str) -> list[Definition]:
        return (self.can_tell(subject) and self._defining[subject]) or []

    def fingerprints(self, found: list[Definition]) -> list[str]:
        return sorted(fingerprint(self.path, [each.text]) for each in found)

    def defines_alike(self, other: Version, subject: str) -> bool:
        own, others = self.defining(subject), other.defining(subject)
        if not (self.can_tell(subject) and other.can_tell(subject)):
            return True
        if [each.text for each in own] == [each.text for each in others]:
            return True
        return self.fingerprints(own) == other.fingerprints(others)

    def reads_as(self, other: Version) -> bool:
        """Whether the two differ in nothing but layout and comments."""
        if self.code.keys == other.code.keys and self.code.texts == other.code.texts:
            return True
        return self.code.streams_as(other.code) and self.fingerprint == other.fingerprint
