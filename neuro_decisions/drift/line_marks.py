"""Which commit wrote a line, told from checksums alone: a hook has no time for `git blame`.

A commit's fingerprint for a file is the checksum of each line, and of each pair of neighbouring
lines, that it left more of than it found. The pairs tell one `return null;` from another.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from zlib import crc32


def checksums(lines: Sequence[bytes]) -> tuple[list[int], list[int]]:
    """Of each line, and of each line with the one after it."""
    singles = list(map(crc32, lines))
    return singles, list(map(crc32, lines[1:], singles))


def _counted(source: bytes) -> Counter[int]:
    singles, pairs = checksums(list(filter(None, map(bytes.strip, source.split(b"\n")))))
    return Counter(singles + pairs)


def fingerprint(old: bytes, new: bytes) -> str:
    before = _counted(old).get
    gained = (mark for mark, count in _counted(new).items() if count > before(mark, 0))
    return b"".join(mark.to_bytes(4, sys.byteorder) for mark in gained).hex()


def marks_of(text: str) -> set[int]:
    return set(memoryview(bytes.fromhex(text)).cast("I"))
