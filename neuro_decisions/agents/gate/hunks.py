"""A change as the ranking reads one, however much of the file the tool call quoted."""

import re
from itertools import pairwise

from neuro_decisions.recall.signals.focus import FileAccess
from neuro_decisions.source.alignment import align

_CONTEXT = 3


def loses_a_word(hunk: tuple[str, str]) -> bool:
    old, new = (set(re.findall(r"\w+", side)) for side in hunk)
    return not old <= new


def as_hunks(path: str, before: bytes | None, after: bytes | None) -> FileAccess:
    old, new = ((text or b"").decode("utf-8", "replace").splitlines() for text in (before, after))
    pairs = [(-1, -1), *sorted(align(old, new).items()), (len(old), len(new))]
    gaps: list[list[int]] = []  # each from and to a line of the old, and of the new
    for (a, b), (a_end, b_end) in pairwise(pairs):
        if a_end - a == b_end - b == 1:
            continue
        if not gaps or a - gaps[-1][1] >= 2 * _CONTEXT:
            gaps.append([a + 1, 0, b + 1, 0])
        gaps[-1][1::2] = a_end, b_end

    def side(lines: list[str], first: int, end: int) -> str:
        return "\n".join(lines[max(first - _CONTEXT, 0) : end + _CONTEXT])

    return FileAccess(path, tuple((side(old, *gap[:2]), side(new, *gap[2:])) for gap in gaps))
