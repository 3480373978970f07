"""Following lines from one version of a file to another, through re-wrapping and moves."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from heapq import nlargest
from itertools import accumulate, chain, count, filterfalse

from neuro_decisions.source.alignment import align, leading
from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE, Code

DISTINCTIVE = 20  # characters; less than this turns up elsewhere by chance
_FIRM_RUN = 3  # equal lines in a row; fewer may be a coincidence of wrapping
_MOST_LINES_AS_TOKENS = 20_000
_MOST_SEARCHED = 200_000_000  # lines times the characters that each is sought in
_FEW_AS_TOKENS = 40  # lines
_MOST_CANDIDATES = 8
_MOST_RUNS_SOUGHT = 30
_NEARBY = 5  # lines
_CONTINUES = frozenset([*".+-*/%|&?", "and", "or"])

Places = dict[int, range]  # a line of the old version, and the lines that hold it in the new


def follow(old: Code, new: Code, wanted: Set[int] | None = None) -> Places:
    """Where the lines of `old` are in `new`. Only for the `wanted` is no effort spared."""
    wanted = set(range(len(old.keys))) if wanted is None else wanted
    return _followed(old, new, align(old.keys, new.keys), wanted)


def locate(old: Code, new: Code, wanted: Set[int]) -> Places:
    """Like `follow`, but it tells only of the `wanted`, which is mostly far less work."""
    head, tail = _shared_ends(old, new)
    if any(head <= i < len(old.keys) - tail for i in wanted):
        pairs = _verbatim(old, new, wanted) or align(old.keys, new.keys)
    else:
        growth = len(new.keys) - len(old.keys)
        pairs = {i: i if i < head else i + growth for i in wanted}
    if wanted <= pairs.keys():
        return {i: range(pairs[i], pairs[i] + 1) for i in wanted}
    places = _followed(old, new, pairs, wanted)
    return {i: places[i] for i in wanted if i in places}


def _verbatim(old: Code, new: Code, wanted: Set[int]) -> dict[int, int] | None:
    """The pairs of the `wanted`, if each run of them stands whole around a line with no twin."""
    stretches = runs(sorted(wanted))
    if len(stretches) > _MOST_RUNS_SOUGHT:
        return None
    pairs: dict[int, int] = {}
    for run in stretches:
        around = range(max(run[0] - 1, 0), min(run[-1] + 2, len(old.keys)))
        longest = nlargest(_MOST_CANDIDATES, around, key=lambda i: len(old.keys[i]))
        for i in longest:
            if new.keys.count(key := old.keys[i]) == 1 == old.keys.count(key):
                start = new.keys.index(key) - (i - run[0])
                break
        else:
            return None
        if start < 0 or new.keys[start : start + len(run)] != old.keys[run[0] : run[-1] + 1]:
            return None
        pairs.update(zip(run, count(start)))
    return pairs


def gained(old: Code, new: Code) -> set[int]:
    """The lines of `new` that are not in `old`, or not in that order."""
    head, tail = _shared_ends(old, new)
    tail = max(tail - _FIRM_RUN, 0)
    head = max(head - 1, 0)
    old, new = (code.part(head, len(code.keys) - tail) for code in (old, new))
    pairs = align(old.keys, new.keys)
    came = set(range(len(new.keys))).difference(pairs.values())
    for olds, news in _unsettled(old, new, pairs) if len(pairs) < len(old.keys) else ():
        if sought := {i for i in olds if i not in pairs}:
            places = {i: range(pairs[i], pairs[i] + 1) for i in olds if i in pairs}
            places |= _rewrapped(old, olds, new, news, sought)
            came.update(news)
            came.difference_update(*places.values())
    return {head + index for index in came}


def _shared_ends(old: Code, new: Code) -> tuple[int, int]:
    """How many lines the two begin with alike, and how many of the others they end with."""
    head = leading(old.keys, new.keys)
    return head, leading(old.keys[head:][::-1], new.keys[head:][::-1])


def _followed(old: Code, new: Code, pairs: dict[int, int], wanted: Set[int]) -> Places:
    places = {i: range(j, j + 1) for i, j in pairs.items()}
    if wanted <= places.keys():
        return places
    for olds, news in _unsettled(old, new, pairs):
        if sought := {i for i in olds if i in wanted and i not in places}:
            places.update(_rewrapped(old, olds, new, news, sought))
    if not wanted <= places.keys():
        left, came = _departures(old, places), arrivals(new, places)
        for settle in (_moved, _displaced):
            found = settle(old, left, new, came, places)
            places.update(found)
            left = list(filterfalse(found.__contains__, left))
            came = list(filterfalse(set(chain.from_iterable(found.values())).__contains__, came))
        if sought := {i for i in left if i in wanted and len(old.keys[i]) >= DISTINCTIVE // 2}:
            found = _rewrapped(old, left, new, came, sought)
            for run in runs(sorted(found)):
                if sum(len(old.keys[i]) for i in run) >= 2 * DISTINCTIVE:
                    places.update({i: found[i] for i in run})
    return places


def arrivals(new: Code, places: Places) -> list[int]:
    """The lines of `new` that hold nothing of the old version."""
    held = set(chain.from_iterable(places.values()))
    return list(filterfalse(held.__contains__, range(len(new.keys))))


def _departures(old: Code, places: Places) -> list[int]:
    return list(filterfalse(places.__contains__, range(len(old.keys))))


def runs(indices: list[int]) -> list[list[int]]:
    """Sorted numbers, grouped where they follow one another."""
    found: list[list[int]] = []
    for index in indices:
        if found and found[-1][-1] == index - 1:
            found[-1].append(index)
        else:
            found.append([index])
    return found


def _unsettled(old: Code, new: Code, pairs: dict[int, int]) -> Iterator[tuple[range, range]]:
    """The stretches between firm runs of equal lines."""
    a = b = 0
    if not old.streams_as(new):
        for i in sorted(pairs):
            j = pairs[i]
            if (i == a and j == b) or all(pairs.get(i + n) == j + n for n in range(1, _FIRM_RUN)):
                if i > a and j > b:
                    yield range(a, i), range(b, j)
                a, b = i + 1, j + 1
    yield range(a, len(old.keys)), range(b, len(new.keys))


def _tokens(code: Code, lines: Sequence[int]) -> tuple[list[str], list[int]]:
    """The tokens of some lines, and the line of each."""
    tokens: list[str] = []
    owners: list[int] = []
    for index in lines:
        found = code.tokens(index)
        tokens += found
        owners += [index] * len(found)
    return tokens, owners


def _around_matches(
    old: Code, olds: Sequence[int], new: Code, news: Sequence[int], present: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Of two stretches, the lines near those that are `present` in the new, and near their text."""
    pieces = new.streams(news)
    stream, ends = "".join(pieces), list(accumulate(map(len, pieces)))
    near_old, near_new = set[int](), set[int]()
    for i in present:
        text = old.stream([i])
        if not text or stream.count(text) > _MOST_CANDIDATES:  # a bracket is anywhere
            continue
        near_old.update(range(i - _NEARBY, i + _NEARBY + 1))
        at = stream.find(text)
        while at >= 0:
            first, last = bisect_right(ends, at), bisect_right(ends, at + len(text))
            near_new.update(news[max(first - _NEARBY, 0) : last + _NEARBY])
            at = stream.find(text, at + len(text))
    return [i for i in olds if i in near_old], sorted(near_new)


def _rewrapped(
    old: Code, olds: Sequence[int], new: Code, news: Sequence[int], sought: Set[int]
) -> Places:
    """The lines whose tokens still stand together, with nothing new joined to either end."""
    if not news or len(olds) + len(news) > _MOST_LINES_AS_TOKENS:
        return {}
    # Far cheaper than aligning tokens, and settles every stretch that was simply rewritten.
    stream = new.stream(news)
    lines = [i for i in olds if i in sought]
    if len(lines) * len(stream) <= _MOST_SEARCHED:
        present = [i for i, text in zip(lines, old.streams(lines), strict=True) if text in stream]
    else:  # aligning takes a time that is only linear
        present = lines if len(stream) <= LARGEST_READ_AS_CODE else []
    if not present:
        return {}
    if len(present) < len(sought) and len(olds) + len(news) > _FEW_AS_TOKENS:
        olds, news = _around_matches(old, olds, new, news, present)
    (before, was_in), (after, is_in) = _tokens(old, olds), _tokens(new, news)
    pairs = align(before, after)

    def breaks_at(j: int) -> bool:
        return j in (0, len(after)) or is_in[j - 1] != is_in[j]

    places, end = {}, 0
    for index, size in Counter(was_in).items():
        start, end = end, end + size
        j = pairs.get(start)
        if j is None or before[start:end] != after[j : j + size]:
            continue
        stop = j + size
        goes_on = stop < len(after) and after[stop] in _CONTINUES
        if (breaks_at(j) or pairs.get(start - 1) == j - 1) and (
            (breaks_at(stop) and not goes_on) or pairs.get(end) == stop
        ):
            places[index] = range(is_in[j], is_in[stop - 1] + 1)
    return places


def _by_key(old: Code, left: list[int], new: Code, came: list[int]) -> dict[str, list[int]]:
    """The lines that came, if one like them left."""
    keys = {old.keys[i] for i in left}
    found: dict[str, list[int]] = {}
    for j in came:
        if new.keys[j] in keys:
            found.setdefault(new.keys[j], []).append(j)
    return found


def _displaced(old: Code, left: list[int], new: Code, came: list[int], places: Places) -> Places:
    """When two blocks change places, one's `}` may have been paired with the other's."""
    spare = _by_key(old, left, new, came)
    found: Places = {}
    for i in left:
        if not spare.get(key := old.keys[i]):
            continue
        above, below = places.get(i - 1) or found.get(i - 1), places.get(i + 1)
        beside = ([above[-1] + 1] if above else []) + ([below[0] - 1] if below else [])
        if any(0 <= j < len(new.keys) and new.keys[j] == key for j in beside):
            j = spare[key].pop(0)
            found[i] = range(j, j + 1)
    return found


def _moved(old: Code, left: list[int], new: Code, came: list[int], places: Places) -> Places:
    """Runs of lines that left one place and arrived at another."""
    free, candidates = set(came), _by_key(old, left, new, came)
    returning = [i for i in left if old.keys[i] in candidates]
    if not returning:
        return {}
    keys = {old.keys[i] for i in returning}
    copies = Counter(filter(keys.__contains__, chain(old.keys, new.keys)))

    def length(i: int, j: int) -> int:
        n = 0
        while (
            j + n in free
            and i + n < len(old.keys)
            and i + n not in places
            and old.keys[i + n] == new.keys[j + n]
        ):
            n += 1
        return n

    moved: Places = {}
    for i in returning:
        if i in moved:
            continue
        key = old.keys[i]
        size, j = max((length(i, j), j) for j in candidates[key][:_MOST_CANDIDATES])
        if copies[key] == 2 or sum(map(len, old.keys[i : i + size])) >= DISTINCTIVE:
            moved.update({i + n: range(j + n, j + n + 1) for n in range(size)})
            free.difference_update(range(j, j + size))
    return moved
