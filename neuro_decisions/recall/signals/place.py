"""How close a decision is to some lines of a file."""

from collections.abc import Sequence

from neuro_decisions.drift.file_drift import added_lines
from neuro_decisions.recall.features import BehindLines
from neuro_decisions.source.alignment import align
from neuro_decisions.source.definitions import Definition, changed_definitions
from neuro_decisions.source.grammars import FUNCTION, SCOPE
from neuro_decisions.source.heirs import heirs
from neuro_decisions.source.version import Version

# Where a decision's commit left its mark.
IN_THE_DEFINITION, ON_THE_LINES = 1, 2


class LineRange:
    """Some lines, from 1, and the definitions around them."""

    def __init__(self, version: Version, first: int, last: int) -> None:
        self._version = version
        touched = [d for d in version.definitions if d.first <= last and first <= d.last]
        self._around = [d for d in touched if d.kind != SCOPE]
        self._innermost = self._enclosing(first, last)
        self._levels: dict[int, int] = {}
        for definition in self._innermost:
            lines = range(definition.first, definition.last + 1)
            self._levels |= dict.fromkeys(lines, IN_THE_DEFINITION)
        self._levels |= dict.fromkeys(range(first, last + 1), ON_THE_LINES)

    def _enclosing(self, first: int, last: int) -> list[Definition]:
        """At either end the innermost function; outside any, the innermost definition."""
        found = []
        for line in {first, last}:
            holding = [d for d in self._around if d.first <= line <= d.last]
            found += ([d for d in holding if d.kind == FUNCTION] or holding)[-1:]
        return found

    def within(self, other: Version) -> dict[int, int]:
        """The closeness of the lines of another version, by their numbers there."""
        if other is self._version:
            return self._levels
        pairs = align(*([*map(repr, v.source.splitlines())] for v in (self._version, other)))
        return {pairs[n - 1] + 1: level for n, level in self._levels.items() if n - 1 in pairs}

    def closeness(self, before: Version, decided: Version) -> int:
        """Of a commit that turned `before` into `decided`, through all the edits since."""
        if decided.binary or self._version.binary:
            return 0
        code = self._version.code
        if own := added_lines(before, decided):
            lines = heirs(decided.code, code, own)
            if level := max((self._levels.get(code.numbers[n], 0) for n in lines), default=0):
                return level
        if not self._innermost or before is decided:
            return 0
        # It may have worked on the definition by deleting from it, and so left no line.
        names = changed_definitions(decided.path, before.source, decided.source, decided.refusals)
        return IN_THE_DEFINITION if any(d.name in names for d in self._innermost) else 0

    def behind(self, closeness: int, subjects: Sequence[str], age: int) -> BehindLines | None:
        """None for a decision that has nothing to do with these lines."""
        named = [d for subject in subjects for d in self._version.defining(subject)]
        innermost = any(definition in named for definition in self._innermost)
        outer = any(definition in named for definition in self._around)
        if not (closeness or outer):
            return None
        wrote = closeness == ON_THE_LINES, closeness >= IN_THE_DEFINITION
        return BehindLines(*wrote, innermost, outer, not named, age)
