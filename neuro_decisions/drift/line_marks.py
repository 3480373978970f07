"""Which commit wrote a line, told from checksums alone: a hook has no time for `git blame`.

A commit's fingerprint for a file is the checksum of each line, and of each pair of neighbouring
lines, that it left more of than it found. The pairs tell one `return null;` from another.
"""

from __future__ import annotations

import sys
from collections import Counter
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# How far a line that the file has more than once says who wrote it, and what each neighbour that
# fits adds. The next line says less: whoever appends a block also gives the last one a neighbour.
_REPEATED, _WITH_PREVIOUS, _WITH_NEXT = 0.1, 0.6, 0.3
_EARLIER = 0.3  # the share of a commit that wrote the line before a later one wrote it again


def _checksums(lines: Sequence[bytes]) -> tuple[list[int], list[int]]:
    """Of each line, and of each line with the one after it."""
    singles = list(map(crc32, lines))
    return singles, list(map(crc32, lines[1:], singles))


def _counted(source: bytes) -> Counter[int]:
    singles, pairs = _checksums(list(filter(None, map(bytes.strip, source.split(b"\n")))))
    return Counter(singles + pairs)


def fingerprint(old: bytes, new: bytes) -> str:
    before = _counted(old).get
    gained = (mark for mark, count in _counted(new).items() if count > before(mark, 0))
    return b"".join(mark.to_bytes(4, sys.byteorder) for mark in gained).hex()


def marks_of(text: str) -> set[int]:
    return set(memoryview(bytes.fromhex(text)).cast("I"))


def claims(
    lines: Sequence[str], weights: Mapping[int, float], fingerprints: Sequence[str]
) -> list[list[float]]:
    """For each fingerprint, given the newest first, its claim on each weighted line that it has."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    singles, pairs = _checksums([lines[n].encode("utf-8", "replace").strip() for n in numbers])
    repeats = Counter(singles)
    wanted: dict[int, list[int]] = {}
    for place, number in enumerate(numbers):
        if number in weights:
            wanted.setdefault(singles[place], []).append(place)
    taken: dict[int, float] = {}
    found = []
    for text in fingerprints:
        marks = marks_of(text)
        own = []
        for single in marks.intersection(wanted):
            for place in wanted[single]:
                sure = 1.0
                if repeats[single] > 1:
                    sure = _REPEATED + _WITH_PREVIOUS * (place > 0 and pairs[place - 1] in marks)
                    sure += _WITH_NEXT * (place < len(pairs) and pairs[place] in marks)
                rival = taken.get(place, 0)
                taken[place] = max(rival, sure)
                own.append(weights[numbers[place]] * sure * (1 if sure > rival else _EARLIER))
        found.append(own)
    return found
