"""What one commit did to some lines: where they came from, and whether they changed. Pure.

Lines are compared by their terms, so that layout, quotes, brackets and comments do not count.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from neuro_decisions.source.alignment import align
from neuro_decisions.source.canonical import decode
from neuro_decisions.source.languages import language_of
from neuro_decisions.source.masking import scanner
from neuro_decisions.source.syntax import syntax_of

_LONGEST_LINE = 1000  # characters that are read
_LONGEST_STATEMENT = 8  # lines
_NEARBY = 15  # lines
_MOST_COMPARED = 3000  # lines, in the search for one that moved
_ALIKE = 0.5  # the share of their words that two lines in one place must have in common
_ALIKE_ELSEWHERE = 0.7

_TERM = re.compile(r"""\b[ubrf]{1,2}(?=["'])|(\w+|[-+*/%<>=!&|^~?]+|\[|\(\)|[！-～])""")
# In a string every sign counts, so there they take their full-width forms.
_IN_A_STRING = {ord(sign): ord(sign) + 0xFEE0 for sign in "\"'`()[]{},;:.#@$"}
_TYPE_NAME = (
    r"(?:[a-z_]\w*+\.)*+(?:_?[A-Z][\w.]*+|(?:int|str|bytes|bool|float|list|dict|set|tuple|type"
    r"|object|string|number|boolean|any|unknown|void|null|undefined|never|const)\b)"
)
_ANNOTATION = (
    r"(?:(?<=[\w)])\??: |-> |\b(?:\w+\.)?cast\(| as )"
    rf'(?:"?{_TYPE_NAME}(?:[\[［][^=()]*[\]］]|<[^=()]*>)?"?(?: ?\| ?)?)++(?=\s*(?:[=,);:{{]|$))'
)
_ASSIGNMENT = r"(?:(?:let|var|const|val) )?(\w+) *:?=(?!=)"
_TYPED = ("python", "typescript", "tsx")


def is_word(term: str) -> bool:
    return term[0].isalnum() or term[0] == "_"


def _spelt(found: re.Match[str]) -> str:
    if (found.lastgroup or "").startswith("comment"):
        return ""
    said = found[0].strip(found[0][0]) if found[0][0] in "\"'`" else found[0]
    return f'"{said.translate(_IN_A_STRING)}"'


class Listing:
    """One version of a file, as lines that are counted from 0."""

    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.text = decode(source)
        self.lines = self.text.removesuffix("\n").split("\n") if source else []
        self._terms: dict[tuple[int, bool], list[str]] = {}

    @cached_property
    def keys(self) -> list[str]:
        return [line.strip() for line in self.lines]

    def code(self, number: int) -> str:
        """The line without its comment, unless that is all there is, and with its strings spelt."""
        line, syntax = self.lines[number][:_LONGEST_LINE], syntax_of(self.path, self.lines[0][:200])
        return (syntax.comments and scanner(syntax).sub(_spelt, line).rstrip()) or line

    def terms(self, number: int, *, types: bool = True) -> list[str]:
        """Its words and operators."""
        if (number, types) not in self._terms:
            code = self.code(number)
            if not types and language_of(self.path) in _TYPED:
                code = re.sub(_ANNOTATION, " ", code)
            self._terms[number, types] = list(filter(None, _TERM.findall(code)))
        return self._terms[number, types]

    def words(self, number: int) -> set[str]:
        return set(filter(is_word, self.terms(number)))

    def statement(self, number: int) -> range:
        """The line, and the next ones if they close its brackets."""
        depth = 0
        for last in range(number, min(number + _LONGEST_STATEMENT, len(self.lines))):
            code = self.code(last)
            depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
            if depth <= 0:
                return range(number, last + 1)
        return range(number, number + 1)

    def has(self, word: str) -> bool:
        return bool(re.search(rf"{re.escape(word)}\b(?<!\w{re.escape(word)})", self.text))

    def binds(self, name: str) -> bool:
        """Whether the file gives the name its meaning, and so is free to choose it."""
        keyword = r"(?:def|class|func(?:tion)?|fn|let|var|const|for|as)"
        word = rf"\b{re.escape(name)}\b"
        return bool(re.search(rf"\b{keyword}\b[^\n=]{{0,200}}{word}|{word} *:?=(?!=)", self.text))


class LineEdit(NamedTuple):
    sources: frozenset[int]  # the old lines that it was made of; none if it is new
    gained: frozenset[str]  # terms
    lost: frozenset[str]

    @property
    def is_cosmetic(self) -> bool:
        return not (self.gained or self.lost)


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


class Rewrite:
    """From one version of a file to the next."""

    def __init__(self, old: Listing, new: Listing) -> None:
        self.old, self.new = old, new
        self.kept = {after: before for before, after in align(old.keys, new.keys).items()}
        self._anchors = sorted(self.kept)
        self._hunks: dict[tuple[range, range, bool], dict[int, LineEdit]] = {}

    @cached_property
    def removed(self) -> list[int]:
        return sorted(set(range(len(self.old.lines))).difference(self.kept.values()))

    def _hunk(self, line: int) -> tuple[range, range]:
        at = bisect_left(self._anchors, line)
        first = self._anchors[at - 1] + 1 if at else 0
        end = self._anchors[at] if at < len(self._anchors) else len(self.new.lines)
        old = range(self.kept.get(first - 1, -1) + 1, self.kept.get(end, len(self.old.lines)))
        return old, range(first, end)

    def _compared(self, olds: range, news: range, *, types: bool) -> dict[int, LineEdit]:
        """Term by term, so that it is all one how the lines were split or joined."""
        if (olds, news, types) in self._hunks:
            return self._hunks[olds, news, types]
        before = [(n, term) for n in olds for term in self.old.terms(n, types=types)]
        after = [(n, term) for n in news for term in self.new.terms(n, types=types)]
        pairs = align([term for _, term in before], [term for _, term in after])
        shared: dict[int, dict[int, set[str]]] = {n: {} for n in news}
        for i, j in pairs.items():
            if is_word(after[j][1]):
                shared[after[j][0]].setdefault(before[i][0], set()).add(after[j][1])
        lost, gained = _unpaired(before, pairs), _unpaired(after, pairs.values())
        edits = self._hunks[olds, news, types] = {}
        for line, common in shared.items():
            sources = frozenset(
                n
                for n, words in common.items()
                if len(words) >= _ALIKE * min(len(self.old.words(n)), len(self.new.words(line)))
            )
            gone = frozenset(term for n in sources for term in lost.get(n, ()))
            own = gained.get(line, ()) if sources else self.new.terms(line)
            edits[line] = LineEdit(sources, frozenset(own), gone)
        return edits

    def _between(self, olds: range, news: range, line: int) -> LineEdit:
        edit = self._compared(olds, news, types=True)[line]
        if edit.is_cosmetic:
            return edit
        untyped = self._compared(olds, news, types=False)[line]
        # In TypeScript, what looks like one type for another may be the value of a property.
        if untyped.is_cosmetic and (not edit.lost or language_of(self.new.path) == "python"):
            return untyped
        return (
            untyped._replace(gained=frozenset(), lost=frozenset()) if self._renames(edit) else edit
        )

    def _renames(self, edit: LineEdit) -> bool:
        return (
            len(edit.gained) == len(edit.lost)
            and all(term.isidentifier() for term in edit.gained | edit.lost)
            and all(self.new.binds(name) and not self.old.has(name) for name in edit.gained)
            and all(self.old.binds(name) and not self.new.has(name) for name in edit.lost)
        )

    def moved_from(self, line: int, candidates: Sequence[int], fewest: int) -> LineEdit | None:
        """From the old line that is most like it, if it has at least the `fewest` words."""
        words = self.new.words(line)
        if len(words) < fewest:
            return None

        def likeness(n: int) -> tuple[float, bool]:
            same_neighbour = self.old.keys[n - 1 : n] == self.new.keys[line - 1 : line]
            return _likeness(words, self.old.words(n)), same_neighbour

        longest = sorted(words, key=lambda word: (-len(word), word))[:2]
        near = [n for n in candidates if any(word in self.old.lines[n] for word in longest)]
        best = max(near[:_MOST_COMPARED], key=likeness, default=None)
        if best is None or likeness(best)[0] < _ALIKE_ELSEWHERE:
            return None
        return self._between(range(best, best + 1), range(line, line + 1), line)

    def assignments(self, line: int, names: Collection[str]) -> list[int]:
        """The new lines just above that give these names a value: what was taken out of it."""
        above = (n for n in range(max(line - _NEARBY, 0), line) if n not in self.kept)
        assigned = ((n, re.match(_ASSIGNMENT, self.new.keys[n])) for n in above)
        return [n for n, found in assigned if found and found[1] in names]

    def edit_of(self, line: int) -> LineEdit:
        if line in self.kept:
            return LineEdit(frozenset([self.kept[line]]), frozenset(), frozenset())
        edit = self._between(*self._hunk(line), line)
        moved = None if edit.is_cosmetic else self.moved_from(line, self.removed, 2)
        if moved and (not edit.sources or len(moved.gained) < len(edit.gained)):
            return moved
        return edit


def _unpaired(terms: list[tuple[int, str]], paired: Iterable[int]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for index in set(range(len(terms))).difference(paired):
        found.setdefault(terms[index][0], []).append(terms[index][1])
    return found
