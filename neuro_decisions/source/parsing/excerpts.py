"""Cutting a file down to what a question is about, so that the parser is spared the rest.

A file is split at its syntax's seams into passages. A run of them can be left out if its brackets
balance: it is then whole statements, and what stands around it reads as before.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from neuro_decisions.source.alignment import align
from neuro_decisions.source.languages import language_of, settings_form
from neuro_decisions.source.masking import scanner
from neuro_decisions.source.syntax import Syntax, syntax_of

_SHORTEST_CUT = 2000  # characters; a shorter text is parsed whole
_JSON_SEAM = r"\n(?<=,\n)"
_END = "\nend"  # a string or a comment that is left open swallows this
_NOT_A_BRACKET = bytes(set(range(256)) - set(b"()[]{}"))
_MOST_REDUCTIONS = 100
_PASSAGES_KEPT = 8000
_LONGEST_KEPT = 10_000  # characters
_TEXTS_KEPT = 4


class Abridged(NamedTuple):
    text: str
    cuts: list[int]  # the places in it where something was left out
    shifts: list[int]  # the characters left out before the first cut (none), and up to each

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of it lies in the whole."""
        return (
            start + self.shifts[bisect_right(self.cuts, start)],
            end + self.shifts[bisect_left(self.cuts, end)],
        )

    def cuts_within(self, start: int, end: int) -> range:
        return range(bisect_right(self.cuts, start), bisect_right(self.cuts, end))


class _Split(NamedTuple):
    passages: list[str]
    brackets: list[tuple[int, int]]  # how many each closes of those before it, and leaves open


def mentioning(path: str, text: str, word: str) -> Abridged | None:
    """The passages with this word in them, and what they stand in. None if the whole is as good."""
    if len(text) < _SHORTEST_CUT or not (syntax := _cuttable(path)):
        return None
    split = _split(text, syntax)
    needed = {at for at, passage in enumerate(split.passages) if word in passage}
    return _without(split, _balanced(split, range(len(split.passages)), needed))


def differing(path: str, old: str, new: str) -> list[Abridged]:
    """Both texts, less the same passages. Empty if the whole is as good."""
    if min(len(old), len(new)) < _SHORTEST_CUT or not (syntax := _cuttable(path)):
        return []
    before, after = _split(old, syntax), _split(new, syntax)
    pairs = align(before.passages, after.passages)
    # One is kept between two changes, or a statement that moved past the rest would seem to stay.
    stretches = groupby(enumerate(sorted(pairs)), lambda at: (at[1] - at[0], pairs[at[1]] - at[1]))
    runs: list[range] = []
    for _, members in stretches:
        shared = [i for _, i in members]
        ends = shared[0] == pairs[shared[0]] == 0 or (
            len(before.passages) - shared[-1] == len(after.passages) - pairs[shared[-1]] == 1
        )
        kept = set() if ends else {min(shared, key=lambda i: len(before.passages[i]))}
        runs += _balanced(before, shared, kept)
    others = [range(pairs[run[0]], pairs[run[0]] + len(run)) for run in runs]
    return [_without(before, runs), _without(after, others)] if runs else []


def _cuttable(path: str) -> Syntax | None:
    syntax = syntax_of(path, "")
    if settings_form(path) == "json":
        return syntax._replace(seam=_JSON_SEAM)
    return syntax if language_of(path) and syntax.seam else None


@lru_cache(_TEXTS_KEPT)
def _split(text: str, syntax: Syntax) -> _Split:
    """No passage ends inside a string or a comment."""
    parts = re.split(syntax.seam, text)
    split, at, count = _Split([], []), 0, 1
    while at < len(parts):
        passage = "\n".join(parts[at : at + count])
        found = (_remembered if len(passage) <= _LONGEST_KEPT else _brackets)(passage, syntax)
        if found is None and at + count < len(parts):
            count *= 2
            continue
        split.passages.append(passage)
        split.brackets.append(found or (0, 1))
        at, count = at + count, 1
    return split


def _brackets(passage: str, syntax: Syntax) -> tuple[int, int] | None:
    code = scanner(syntax).sub("", passage + _END)
    if not code.endswith(_END):
        return None
    left = code.encode().translate(bytes.maketrans(b"[]{}", b"()()"), _NOT_A_BRACKET)
    for _ in range(_MOST_REDUCTIONS):
        if b"()" not in left:
            break
        left = left.replace(b"()", b"")
    return left.count(b")"), left.count(b"(")


_remembered = lru_cache(_PASSAGES_KEPT)(_brackets)


def _balanced(split: _Split, passages: Iterable[int], needed: Set[int]) -> list[range]:
    """The longest runs of these passages that can be left out, but none with one that is needed."""
    runs: list[range] = []
    starts: list[tuple[int, int]] = []  # of the runs that may yet balance, with their depths
    depth, following = 0, 0
    for at in passages:
        if at != following:
            starts.clear()
        if at in needed:
            continue
        closes, opens = split.brackets[at]
        if not starts or starts[-1][1] < depth:
            starts.append((at, depth))
        while starts and starts[-1][1] > depth - closes:
            starts.pop()
        depth, following = depth - closes + opens, at + 1
        if starts and starts[-1][1] == depth:
            while runs and runs[-1].start >= starts[-1][0]:
                runs.pop()
            runs.append(range(starts[-1][0], following))
    return runs


def _without(split: _Split, runs: Sequence[range]) -> Abridged:
    pieces, lengths, done = [], [], 0
    for run in [*runs, range(len(split.passages), len(split.passages))]:
        pieces.append("".join(f"{passage}\n" for passage in split.passages[done : run.start]))
        lengths.append(sum(map(len, split.passages[run.start : run.stop])) + len(run))
        done = run.stop
    cuts = list(accumulate(map(len, pieces[:-1])))
    text = "".join(pieces)[: -1 if pieces[-1] else None]
    return Abridged(text, cuts, [0, *accumulate(lengths[:-1])])
