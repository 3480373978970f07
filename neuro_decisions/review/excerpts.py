"""The few lines of a long diff that a reader needs to judge a decision."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from difflib import get_close_matches
from itertools import chain, count, groupby, takewhile, zip_longest
from typing import NamedTuple

from neuro_decisions.drift.hunks import Hunk
from neuro_decisions.drift.judge import Span
from neuro_decisions.model.similarity import terms
from neuro_decisions.model.text import cells, shorten
from neuro_decisions.source.alignment import leading

OWN = "own"  # the decision wrote the line and it is gone, or deleted it and it is back
WITHIN = "within"  # it came or went inside a definition that the decision is about

_CONTEXT = 3
_STRETCH = 8  # lines that are chosen together, as single ones from here and there say little
_MOST_COMPARED = 300  # lines, in search of the one that took another's place
_LONGEST_COMPARED = 200


class DiffLine(NamedTuple):
    sign: str  # a space, + or -
    old: int | None  # its number in each version
    new: int | None
    text: str  # the file's own, control characters and all
    mark: str = ""

    @property
    def number(self) -> int:
        return self.new or self.old or 0


Run = tuple[DiffLine, ...]  # lines that follow one another in a diff


class Marks(NamedTuple):
    """Where the lines that count for a grade are, in one version of a file."""

    own: Sequence[Span] = ()
    within: Sequence[Span] = ()

    def of(self, number: int) -> str:
        for mark, spans in ((OWN, self.own), (WITHIN, self.within)):
            if any(first <= number <= last for first, last in spans):
                return mark
        return ""


def marked(hunk: Hunk, before: Marks, after: Marks) -> Run:
    old, new = map(int, re.findall(r"[-+](\d+)", hunk.header)[:2])
    lines = []
    for line in hunk.lines:
        sign, text = line[0], line[1:]
        number, marks = (old, before) if sign == "-" else (new, after)
        mark = marks.of(number) if sign != " " and text.strip() else ""
        in_old, in_new = sign != "+", sign != "-"
        lines.append(DiffLine(sign, old if in_old else None, new if in_new else None, text, mark))
        old, new = old + in_old, new + in_new
    return tuple(lines)


def words_of(text: str) -> Set[str]:
    """`roundFee` counts as the two words that a rationale would use."""
    return terms(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))


class _Spot(NamedTuple):
    file: int
    hunk: int
    line: int

    def moved(self, by: int) -> "_Spot":
        return self._replace(line=self.line + by)


def _runs(spots: Iterable[_Spot]) -> list[list[_Spot]]:
    runs = groupby(enumerate(sorted(spots)), lambda at: at[1].moved(-at[0]))
    return [[spot for _, spot in run] for _, run in runs]


class _Cutting:
    """Takes lines while there is room. Each run costs one more, for what stands above it."""

    def __init__(self, files: Sequence[Sequence[Run]]) -> None:
        self.lines = {
            _Spot(f, h, n): line
            for f, hunks in enumerate(files)
            for h, hunk in enumerate(hunks)
            for n, line in enumerate(hunk)
        }
        self.taken: set[_Spot] = set()
        self.counterparts: dict[_Spot, _Spot] = {}
        self._used = 0

    def take(self, spots: Iterable[_Spot], room: int) -> None:
        for spot in spots:
            cost = 2 - len({spot.moved(-1), spot.moved(1)} & self.taken)
            if spot in self.lines and spot not in self.taken and self._used + cost <= room:
                self.taken.add(spot)
                self._used += cost

    def having(self, mark: str, about: Set[str]) -> list[_Spot]:
        """File by file, and in each first the stretches that share most words with the decision."""
        spots = [spot for spot, line in self.lines.items() if line.mark == mark]
        shared = {s: len(about & words_of(self._gist(s))) for s in spots}
        stretches = [
            run[start : start + _STRETCH]
            for run in _runs(spots)
            for start in range(0, len(run), _STRETCH)
        ]
        stretches.sort(key=lambda each: (each[0].file, -sum(shared[spot] for spot in each)))
        return [spot for stretch in stretches for spot in stretch]

    def _span(self, start: _Spot, sign: str, step: int) -> list[_Spot]:
        spots = takewhile(self.lines.__contains__, map(start.moved, count(0, step)))
        return [*takewhile(lambda spot: self.lines[spot].sign == sign, spots)]

    def _replacing(self, spot: _Spot) -> list[_Spot]:
        """The lines that were added where this one was removed, the nearest to its place first."""
        above, below = (len(self._span(spot, "-", step)) for step in (-1, 1))
        added = self._span(spot.moved(below), "+", 1)
        place = spot.line + below + (above - 1) * len(added) // (above + below - 1)
        return sorted(added, key=lambda each: abs(each.line - place))

    def successor(self, spot: _Spot) -> _Spot | None:
        """What stands in a removed line's place: the most alike, or else the first to spare."""
        if self.lines[spot].sign != "-" or spot in self.counterparts:
            return self.counterparts.get(spot)
        spare = [each for each in self._replacing(spot) if each not in self.counterparts]
        texts = [self._gist(each) for each in spare[:_MOST_COMPARED]]
        if alike := get_close_matches(self._gist(spot), texts, 1):
            found = spare[texts.index(alike[0])]
            self.counterparts |= {spot: found, found: spot}
            return found
        return min((each for each in spare if each not in self.taken), default=None)

    def _gist(self, spot: _Spot) -> str:
        return self.lines[spot].text.strip()[:_LONGEST_COMPARED]

    def successors(self, spots: Iterable[_Spot]) -> Iterator[_Spot]:
        return filter(None, (self.successor(spot) for spot in spots if spot in self.taken))

    def widen(self, room: int) -> None:
        """A few lines around what is taken, and then the rest of each change that it is part of."""
        for distance in range(room):
            edges = [spot.moved(n) for spot in sorted(self.taken) for n in (1, -1)]
            near = [spot for spot in edges if spot in self.lines]
            self.take((s for s in near if distance < _CONTEXT or self.lines[s].sign != " "), room)

    def fitted(self, spot: _Spot, width: int) -> DiffLine:
        """A long line is cut so that the place where it changed still shows."""
        line, other = self.lines[spot], self.counterparts.get(spot)
        both = [line.text, self.lines[other].text] if other else [line.text, ""]
        head = line.text[:_LONGEST_COMPARED]
        width = width * len(head) // cells(head) if head else width  # some characters are wide
        start = min(leading(*both) - width // 2, max(map(len, both)) - width + 1)
        text = f"…{line.text[start:]}" if start > 1 else line.text
        return line._replace(text=shorten(text, width))


def cut(files: Sequence[Sequence[Run]], about: Set[str], room: int, width: int) -> list[list[Run]]:
    """Of each file's hunks, the runs to show: in all, `room` lines of `width` characters.

    The decision's own lines come first, but leave a third of the room for what took their place.
    With no line marked, it is the start of the diff.
    """
    cutting = _Cutting(files)
    own, within = cutting.having(OWN, about), cutting.having(WITHIN, about)
    cutting.take(own, room * 2 // 3)
    paired = chain.from_iterable(chain([s], cutting.successors([s])) for s in within)
    cutting.take(filter(None, chain(*zip_longest(cutting.successors(own), paired))), room)
    cutting.take(own, room)
    if not cutting.taken:
        changed = [spot for spot, line in cutting.lines.items() if line.sign != " "]
        cutting.take(changed, room * 2 // 3)
        cutting.take(cutting.successors(changed), room)
    cutting.widen(room)
    runs: list[list[Run]] = [[] for _ in files]
    for run in _runs(cutting.taken):
        runs[run[0].file].append(tuple(cutting.fitted(spot, width) for spot in run))
    return runs
