"""Which commit wrote a line, told from checksums alone: a hook has no time for `git blame`.

A commit's fingerprint for a file is the checksum of each line, and of each pair of neighbouring
lines, that it left more of than it found. The pairs tell one `return null;` from another.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

Paragraph = tuple[bytes, bytes]  # the one above it, and itself


def checksums(lines: Sequence[bytes]) -> tuple[list[int], list[int]]:
    """Of each line, and of each line with the one after it."""
    singles = list(map(crc32, lines))
    return singles, list(map(crc32, lines[1:], singles))


def _paragraphs(source: bytes) -> Counter[Paragraph]:
    texts = list(filter(None, map(bytes.strip, source.split(b"\n\n"))))
    return Counter(zip([b"", *texts], texts, strict=False))


def _differing(old: bytes, new: bytes) -> tuple[list[Paragraph], list[Paragraph]]:
    """The paragraphs of each, less those that the other has just as often."""
    was, now = _paragraphs(old).items(), _paragraphs(new).items()
    before, after = (
        [p for p, count in side for _ in range(count)] for side in (was - now, now - was)
    )
    return before, after


def _lines(text: bytes) -> list[bytes]:
    return list(filter(None, map(bytes.strip, text.split(b"\n"))))


def _counted(paragraphs: list[Paragraph]) -> Counter[int]:
    marks: list[int] = []
    for above, text in paragraphs:
        last = _lines(above.rpartition(b"\n")[2])
        singles, pairs = checksums(last + _lines(text))
        marks += singles[len(last) :] + pairs
    return Counter(marks)


def fingerprint(old: bytes, new: bytes) -> str:
    before, after = map(_counted, _differing(old, new))
    gained = (mark for mark, count in after.items() if count > before.get(mark, 0))
    return b"".join(mark.to_bytes(4, sys.byteorder) for mark in gained).hex()


def telling_marks(old: bytes, new: bytes, shortest: int) -> set[int]:
    """Of the lines which `new` has lost, those that are too long to be anyone else's too."""
    sides = _differing(old, new)
    before, after = ({line for _, text in side for line in _lines(text)} for side in sides)
    return {crc32(line) for line in before - after if len(line) >= shortest}


def key_of(old: str | None, new: str) -> str:
    """Under which the fingerprint of a change from one blob to another is cached."""
    return f"lines {old} {new}"


def marks_of(text: str) -> set[int]:
    return set(memoryview(bytes.fromhex(text)).cast("I"))
