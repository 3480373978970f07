"""Pairing the equal items of two sequences, in order: a patience diff with a limit on its work.

difflib is quadratic on repetitive input, and libgit2 takes too long to import for a hook.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import compress, count
from operator import ne

_MOST_PASSES = 12
_STRIDE = 64  # slices compare ten times as fast as items


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Indices of `old`, each with the index of its equal in `new`. Pairs never cross."""
    pairs: dict[int, int] = {}
    allowance = _MOST_PASSES * (len(old) + len(new))
    gaps = [(0, len(old), 0, len(new))]
    for a, a_end, b, b_end in gaps:  # grows as it is read: the widest gaps come first
        if a < a_end and b < b_end and old[a] == new[b]:
            same = leading(old[a:a_end], new[b:b_end])
            pairs.update(zip(range(a, a + same), count(b)))
            a, b = a + same, b + same
        if a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            same = leading(old[a:a_end][::-1], new[b:b_end][::-1])
            a_end, b_end = a_end - same, b_end - same
            pairs.update(zip(range(a_end, a_end + same), count(b_end)))
        if a == a_end or b == b_end or allowance < 0:
            continue
        allowance -= a_end - a + b_end - b
        anchors = _anchors(old[a:a_end], a, new[b:b_end], b)
        if not anchors:
            continue
        pairs.update(anchors)
        for i, j in [*anchors, (a_end, b_end)]:
            if i > a and j > b:
                gaps.append((a, i, b, j))
            a, b = i + 1, j + 1
    return pairs


def leading(old: Sequence[str], new: Sequence[str]) -> int:
    """How many items the two begin with alike."""
    most, same = min(len(old), len(new)), 0
    while same < most and old[same : same + _STRIDE] == new[same : same + _STRIDE]:
        same += _STRIDE
    unequal = map(ne, old[same : same + _STRIDE], new[same : same + _STRIDE])
    return next(compress(count(same), unequal), most)


def _anchors(old: Sequence[str], a: int, new: Sequence[str], b: int) -> list[tuple[int, int]]:
    """The rarest items that both sides have, paired in order and counted from `a` and `b`."""
    if set(old).isdisjoint(new):
        return []
    last = dict(zip(new, count(b)))
    copies = Counter(old)
    copies.update(new)
    unique = [(i, last[x]) for i, x in enumerate(old, a) if copies[x] == 2 and x in last]
    if unique:
        return _longest_rising(unique)
    shared = last.keys() & old
    rarest = min(copies[item] for item in shared)
    places: dict[str, list[int]] = {item: [] for item in shared if copies[item] == rarest}
    for j in range(len(new) - 1, -1, -1):
        if new[j] in places:
            places[new[j]].append(b + j)
    return _longest_rising([(i, places[x].pop()) for i, x in enumerate(old, a) if places.get(x)])


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    seconds = [j for _, j in pairs]
    if seconds == sorted(seconds):
        return pairs
    tops: list[int] = []
    lengths = []
    for j in seconds:
        length = bisect_left(tops, j)
        tops[length : length + 1] = [j]
        lengths.append(length)
    chain, wanted = [], len(tops) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(pair)
            wanted -= 1
    return chain[::-1]
