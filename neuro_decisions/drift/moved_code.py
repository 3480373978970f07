"""Following a decision's lines and subjects to the files that they moved to.

Code went where the change that took it out of its file put it. That depends on history alone, so
every clone agrees, and a copy that was there all along is not taken for it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from neuro_decisions.drift.departures import Departure
from neuro_decisions.drift.file_drift import Away
from neuro_decisions.drift.judge import WIRING, Change, FileDrift, Grade
from neuro_decisions.drift.versions import TooLarge, Versions
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.model.decision import DIRECT
from neuro_decisions.source import edits
from neuro_decisions.source.alignment import leading
from neuro_decisions.source.definitions import fingerprint, may_define
from neuro_decisions.source.generated import looks_generated
from neuro_decisions.source.roles import are_alike
from neuro_decisions.source.survival import gained, locate, runs
from neuro_decisions.source.version import Version

_MOST_SEARCHES = 4  # for the lines of one file
_MOST_DESTINATIONS = 100
_MOST_PROBES = 8
_CONTEXT = 3  # lines that left with a short one, and show where it went
_SHORTEST_PROBE = 10  # characters
_LEAST_SIGNS = 60  # characters of probes
_SHELVED = r"(?i)(?:^|/)(?:_?archived?|attic)/"  # what goes there is out of use

Finder = Callable[[Callable[[str], bool]], Departure | None]


class Arrival(NamedTuple):
    """What came to one file."""

    commit: str
    path: str
    old: str | None
    new: str
    lines: Sequence[int]  # indices into the code of `new`
    subjects: Sequence[str]


class Removal(NamedTuple):
    """Where the missing code of one file went. Lines are indices into the code of the base."""

    commits: list[str]  # those that were looked into
    arrivals: list[Arrival]
    lines: list[int]  # that arrived whole
    reworded: list[edits.Rewording]  # on the way to each file
    rewritten: dict[str, list[str]]  # the subjects that changed on the way, as they arrived

    @property
    def away(self) -> Away:
        subjects = {subject for arrival in self.arrivals for subject in arrival.subjects}
        edited = reduce(edits.Rewording.joined, self.reworded, edits.Rewording())
        return Away(set(self.lines), edited, subjects, self.rewritten)


def removed_subjects(drift: FileDrift) -> list[str]:
    return [each.subject for each in drift.redefined if len(each.new) < len(each.old)]


def may_have_moved(drift: FileDrift | None) -> bool:
    return drift is not None and bool(drift.missing or removed_subjects(drift))


def worth_a_search(unsearched: Sequence[Change], others: Sequence[Change], grade: Grade) -> bool:
    """Whether finding the missing code of the first could make the grade milder."""
    files = [change.drift for change in unsearched if change.drift]
    settled = [change.drift for change in others if change.drift]
    if grade.drift == DIRECT:
        highest = max((f.stake for f in (*files, *settled) if f.gone or f.back), default=0)
        return bool(removed_subjects(files[0])) or files[0].stake >= highest
    return not any(f.weight[1] and f.stake != WIRING for f in settled) and all(
        file.weight[1] <= len(file.missing) for file in files
    )


class Search:
    """For what one version of a file had, and a later one lacks."""

    def __init__(
        self, versions: Versions, base: Version, current: Version, drift: FileDrift
    ) -> None:
        self._versions, self._base, self._current = versions, base, current
        self._lines = set(drift.missing)
        self._subjects = removed_subjects(drift)
        self._found = Removal([], [], [], [], {})

    def run(self, find: Finder) -> Removal:
        for subject in list(self._subjects):
            if subject in self._subjects:  # or it went with an earlier one
                self._look_into(find(partial(self._still_defines, subject)))
        searches = 0
        for stretch in self._stretches():
            # Some of its lines may have been edited earlier. It is the last to go that moved.
            probes = [p for p in self._probes(stretch) if p not in self._current.source]
            if probes and self._lines.issuperset(stretch) and searches < _MOST_SEARCHES:
                searches += 1
                self._look_into(find(partial(self._has_any, probes)))
        return self._found

    def _still_defines(self, subject: str, blob: str) -> bool:
        version = self._versions.get(self._base.path, blob)
        return len(version.defining(subject)) >= len(self._base.defining(subject))

    def _has_any(self, probes: Sequence[bytes], blob: str) -> bool:
        source = self._versions.source(self._base.path, blob)
        return any(probe in source for probe in probes)

    def _stretches(self) -> list[list[int]]:
        """Of the lines that are still missing, the longest first."""
        return sorted(runs(sorted(self._lines)), key=len, reverse=True)

    def _probes(self, lines: Iterable[int]) -> list[bytes]:
        """The longest of some lines, as any file that has them spells them."""
        texts = {edits.without_visibility(self._base.line(line)).strip() for line in lines}
        longest = sorted(texts, key=lambda text: (-len(text), text))[:_MOST_PROBES]
        return [t.encode(errors="surrogateescape") for t in longest if len(t) >= _SHORTEST_PROBE]

    def _look_into(self, departure: Departure | None) -> None:
        if departure is None or departure.commit in self._found.commits:
            return
        self._found.commits.append(departure.commit)
        self._look_among(departure, departure.changes)
        if set(self._subjects) - self._found.rewritten.keys():  # it may have been copied first
            self._look_among(departure, departure.earlier())

    def _look_among(self, departure: Departure, changes: Sequence[FileChange]) -> None:
        if not (destinations := list(self._destinations(changes))):
            return
        base, found = self._base, self._found
        was, left = (self._versions.get(base.path, b) for b in (departure.old, departure.new))
        places = locate(base.code, was.code, self._lines)
        near = {i for at in places.values() for i in range(at[0] - _CONTEXT, at[-1] + _CONTEXT + 1)}
        departed = gained(left.code, was.code) & near
        for path, old_blob, new_blob in destinations:
            old, new = (self._versions.get(path, blob) for blob in (old_blob, new_blob))
            if new.plain or new.binary or not (self._lines or self._subjects):
                continue
            came = gained(old.code, new.code)
            carried = edits.carried(was.code, sorted(departed), new.code, sorted(came))
            own = {i for i in self._lines if i in places and places[i][0] in carried}
            own = own if any(map(base.words, own)) else set()
            subjects = [s for s in list(self._subjects) if self._has_moved(s, was, old, new)]
            if not (own or subjects):
                continue
            self._lines -= own
            lines = {j for i in own for k in places[i] for j in carried.get(k, ())}
            edited = edits.rewording(base, self._lines, new, sorted(came - lines))
            arrival = Arrival(departure.commit, path, old_blob, new_blob, sorted(lines), subjects)
            found.arrivals.append(arrival)
            found.lines.extend(sorted(own))
            found.reworded.append(edits.Rewording(*map(sorted, edited)))

    def _destinations(self, changes: Sequence[FileChange]) -> Iterator[tuple[str, str | None, str]]:
        """The files of the same kind that show a sign of the code, with their blobs."""
        own = self._base.path
        alike = [
            (path, change.old, change.new)
            for change in changes
            if change.new
            and are_alike(own, path := change.renamed_to or change.path)
            and not re.search(_SHELVED, path)
        ]
        # Mostly it is a new file, and close by.
        alike.sort(key=lambda each: (each[1] is not None, -leading(own, each[0])))
        # The file may have been split, so each stretch needs a sign of its own.
        probes = [p for stretch in self._stretches()[:_MOST_PROBES] for p in self._probes(stretch)]
        # One stock phrase is no sign, unless little more is missing.
        enough = min(_LEAST_SIGNS, sum(map(len, set(probes))) // 4) or 1
        for path, old, new in alike[:_MOST_DESTINATIONS]:
            try:
                source = self._versions.source(path, new)
                signs = [probe for probe in probes if probe in source]
                earlier = self._versions.source(path, old) if signs and old else b""
            except TooLarge:
                continue
            signs = [sign for sign in signs if source.count(sign) > earlier.count(sign)]
            is_likely = sum(map(len, set(signs))) >= enough or any(
                may_define(path, source, subject) for subject in self._subjects
            )
            if is_likely and not looks_generated(path, source):
                yield path, old, new

    def _has_moved(self, subject: str, was: Version, old: Version, new: Version) -> bool:
        """Whether it came to `new` as the base had it. One that was edited on the way is noted."""
        if len(new.defining(subject)) <= len(old.defining(subject)) or not was.defining(subject):
            return False
        lost = _portable(self._base, subject) - _portable(self._current, subject)
        if lost and lost <= _portable(new, subject):
            self._subjects.remove(subject)
            return True
        self._found.rewritten[subject] = new.fingerprints(new.defining(subject))
        return False


def _portable(version: Version, subject: str) -> set[str]:
    texts = (edits.without_visibility(each.text) for each in version.defining(subject))
    return {fingerprint(version.path, [text]) for text in texts}
