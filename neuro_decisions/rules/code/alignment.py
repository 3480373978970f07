"""Pairing the equal items of two sequences, in order: a patience diff with a limit on its work.

difflib is quadratic on repetitive input, and libgit2 takes too long to import for a hook.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MOST_PASSES = 12


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Indices of `old`, each with the index of its equal in `new`. Pairs never cross."""
    pairs: dict[int, int] = {}
    allowance = _MOST_PASSES * (len(old) + len(new))
    gaps = [(0, len(old), 0, len(new))]
    for a, a_end, b, b_end in gaps:  # grows as it is read: the widest gaps come first
        while a < a_end and b < b_end and old[a] == new[b]:
            pairs[a] = b
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
            pairs[a_end] = b_end
        if a == a_end or b == b_end or allowance < 0:
            continue
        allowance -= a_end - a + b_end - b
        anchors = [(a + i, b + j) for i, j in _anchors(old[a:a_end], new[b:b_end])]
        if not anchors:
            continue
        pairs.update(anchors)
        for i, j in [*anchors, (a_end, b_end)]:
            if i > a and j > b:
                gaps.append((a, i, b, j))
            a, b = i + 1, j + 1
    return pairs


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The rarest items that both sides have, paired in their order of appearance."""
    if set(old).isdisjoint(new):
        return []
    in_old, in_new = Counter(old), Counter(new)
    rarity = {item: count + in_new[item] for item, count in in_old.items() if item in in_new}
    rarest = min(rarity.values(), default=0)
    places: dict[str, list[int]] = {item: [] for item, n in rarity.items() if n == rarest}
    for j in range(len(new) - 1, -1, -1):
        if new[j] in places:
            places[new[j]].append(j)
    return _longest_rising([(i, places[x].pop()) for i, x in enumerate(old) if places.get(x)])


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    tops: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(tops, j)
        tops[length : length + 1] = [j]
        lengths.append(length)
    chain, wanted = [], len(tops) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(pair)
            wanted -= 1
    return chain[::-1]
