"""One version of a file, read no further than it has to be."""

from __future__ import annotations

from functools import cached_property

from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE, Code, canonical, decode
from neuro_decisions.source.definitions import (
    Definition,
    definitions,
    fingerprint,
    may_define,
    named,
)

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_SNIFFED = 8000  # as far as git looks for a NUL


class Version:
    """`source` is None for a file that is not there."""

    def __init__(self, path: str, source: bytes | None, *, plain: bool = False) -> None:
        self.path = path
        self.exists = source is not None
        self.source = source or b""
        self.plain = plain or len(self.source) > LARGEST_READ_AS_CODE

    @property
    def binary(self) -> bool:
        return b"\0" in self.source[:_SNIFFED] or self.source.startswith(_LFS_POINTER)

    @cached_property
    def code(self) -> Code:
        return canonical(self.path, decode(self.source), plain=self.plain)

    @cached_property
    def fingerprint(self) -> int:
        return self.code.fingerprint()

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(self.path, self.source)

    def defining(self, subject: str) -> list[Definition]:
        if not may_define(self.path, self.source, subject):
            return []
        return named(self.path, self.definitions, subject)

    def fingerprints(self, found: list[Definition]) -> list[str]:
        return sorted(fingerprint(self.path, [each.text]) for each in found)

    def defines_alike(self, other: Version, subject: str) -> bool:
        own, others = self.defining(subject), other.defining(subject)
        if [each.text for each in own] == [each.text for each in others]:
            return True
        return self.fingerprints(own) == other.fingerprints(others)

    def reads_as(self, other: Version) -> bool:
        """Whether the two differ in nothing but layout and comments."""
        if self.code.keys == other.code.keys and self.code.texts == other.code.texts:
            return True
        return self.code.streams_as(other.code) and self.fingerprint == other.fingerprint
