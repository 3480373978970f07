"""Kinds of edit that are short of a rewrite: rewording a line, adding one, and moving some away."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from neuro_decisions.source.canonical import Code
from neuro_decisions.source.indentation import DEPTH
from neuro_decisions.source.languages import settings_form
from neuro_decisions.source.routine_lines import is_a_stamp, without_stamps
from neuro_decisions.source.survival import DISTINCTIVE, Places, follow, runs
from neuro_decisions.source.version import Version

_MOST_WORDS_KEPT = 0.7
_FEWEST_WORDS = 3  # fewer turn up together by chance
_MOST_CANDIDATES = 30
_MOST_COMPARED = 5000  # lines
_LONGEST_BLOCK = 500
_NEGATIONS = frozenset({"!", "not", "never"})
_LOGIC = _NEGATIONS | {"true", "false", "True", "False", "null", "None", "nil", "and", "or"}
# What a definition gains or loses when it changes files.
_VISIBILITY = r"(?m)^([ \t]*+)(?:export(?: default)?|pub(?:\([\w :]++\))?|static) ++"


def restamped(old: Version, lines: Iterable[int], new: Version, fresh: Sequence[int]) -> Places:
    """Those of `lines` that are among the `fresh` with only a version or a checksum changed."""
    stamped = {i: rest for i in lines if "\0" in (rest := without_stamps(old.line(i).strip()))}
    found = {without_stamps(new.line(j).strip()): j for j in fresh} if stamped else {}
    return {i: range(found[rest], found[rest] + 1) for i, rest in stamped.items() if rest in found}


class Rewording(NamedTuple):
    """Lines that were edited, but are still there to see."""

    lines: Collection[int] = ()
    extended: Collection[int] = ()  # of those: they lost nothing, and gained no condition
    regrouped: Collection[int] = ()  # every word and operator of these is in some new line

    def joined(self, other: "Rewording") -> "Rewording":
        return Rewording(*(sorted({*a, *b}) for a, b in zip(self, other, strict=True)))


def rewording(old: Version, lines: Set[int], new: Version, fresh: Sequence[int]) -> Rewording:
    """Those of `lines` whose values, operators and most words stand together among the `fresh`."""
    sought = {i: old.terms(i) for i in lines if len(old.words(i)) >= _FEWEST_WORDS}
    if not sought or len(sought) > _MOST_COMPARED:
        return Rewording()
    said = dict(zip(fresh, map(new.terms, fresh), strict=True))
    wanted = set().union(*sought.values())
    saying: defaultdict[str, list[int]] = defaultdict(list)
    for j, terms in said.items():
        for term in terms & wanted:
            saying[term].append(j)
    found, extended = set(), set()
    for i, terms in sought.items():
        rarest = sorted((saying[term] for term in sorted(terms) if term in saying), key=len)
        values = set(filter(_is_decisive, terms))
        for j in (j for places in rarest[:2] for j in places[:_MOST_CANDIDATES]):
            kept = terms & said[j].union(said.get(j - 1, ()), said.get(j + 1, ()))  # it may wrap
            more = said[j] - terms
            if (
                len(kept) >= _MOST_WORDS_KEPT * len(terms)
                and values <= kept
                and not more & _NEGATIONS
            ):
                found.add(i)
                if kept == terms and more and not any(map(_is_decisive, more)):
                    extended.add(i)
                    break
    anywhere = set[str]().union(*said.values())
    return Rewording(found, extended, {i for i in lines if set() < old.terms(i) <= anywhere})


def _is_decisive(term: str) -> bool:
    """Whether it is a number, an operator or a word of logic."""
    return term in _LOGIC or not (term[0].isalpha() or term[0] == "_")


def inserted(old: Version, new: Version, places: Places) -> set[int]:
    """The lines of `new` that were added inside a block which the lines of `places` make up.

    Blocks are told by their indentation: parsing each version would take many times as long.
    """
    own = {j for place in places.values() for j in place}
    spare: Counter[str] | None = None
    found: set[int] = set()
    for i, place in places.items():
        for step, j in ((-1, place[0] - 1), (1, place[-1] + 1)):
            if j in own or j in found or not 0 <= j < len(new.code.keys):
                continue
            if 0 <= i + step < len(old.code.keys):  # it may be the old neighbour, wrapped anew
                was, now = old.code.stream([i + step]), new.code.stream([j])
                if was == now or ((was in now or now in was) and min(len(was), len(now)) > 5):
                    continue
            depth = max(_margin(new, j), _margin(new, j + 1) if step < 0 else -1)
            if not _is_substantial(new, j) or not _is_inside(new, j, depth, own):
                continue
            if spare is None:
                spare = Counter(new.code.keys) - Counter(old.code.keys)
            onwards = range(j, len(new.code.keys) if step > 0 else -1, step)
            for k in onwards:
                if k in own or not spare[new.code.keys[k]] or _margin(new, k) < _margin(new, j):
                    break
                found.add(k)
    return found


def _is_substantial(version: Version, index: int) -> bool:
    return bool(version.words(index)) and not is_a_stamp(version.line(index))


def _margin(version: Version, index: int) -> int:
    line = version.line(index)
    if line.startswith("[") and settings_form(version.path) in ("toml", "ini"):
        return -1  # a section holds the keys below it, though they are not indented
    return len(line) - len(line.lstrip())


def _headers(version: Version, index: int, depth: int) -> Iterator[int]:
    """The first line of each block around a line, the innermost first."""
    outermost = -1 if settings_form(version.path) in ("toml", "ini") else 0
    for above in range(index - 1, max(index - _LONGEST_BLOCK, -1), -1):
        if depth <= outermost:
            return
        if _margin(version, above) < depth:
            depth = _margin(version, above)
            if above or version.words(above):  # the brace that opens a JSON file defines nothing
                yield above


def _is_inside(version: Version, index: int, depth: int, own: Set[int]) -> bool:
    for header in _headers(version, index, depth):
        if header in own:
            return True
        below = range(header + 1, min(header + _LONGEST_BLOCK, len(version.code.keys)))
        outside = _margin(version, header)
        body = list(takewhile(lambda line: _margin(version, line) > outside, below))  # noqa: B023
        if 2 * len(own & set(body)) > len(body) - 1:
            return True
    return False


def without_visibility(text: str) -> str:
    return re.sub(_VISIBILITY, r"\1", text)


def carried(old: Code, left: Sequence[int], new: Code, came: Sequence[int]) -> Places:
    """Of the lines that `left` one file, those that are among the ones that `came` to another."""
    places = follow(_portable(old, left), _portable(new, came))
    found: Places = {}
    for run in runs(sorted(places)):
        if sum(len(old.keys[left[i]]) for i in run) >= DISTINCTIVE:
            found |= {left[i]: range(came[places[i][0]], came[places[i][-1]] + 1) for i in run}
    return found


def _portable(code: Code, lines: Sequence[int]) -> Code:
    """Some lines, without what depends on where they stand: their depth and their visibility."""
    depth = re.compile(rf"{DEPTH}\d++{DEPTH}")
    texts = [without_visibility(depth.sub("", code.texts[i])) for i in lines]
    keys = ["".join(text.split()).strip(code.separators) for text in texts]
    return Code([code.numbers[i] for i in lines], texts, keys, code.separators)
