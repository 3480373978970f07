"""Reading the versions of watched files and measuring each, for the grades that are not cached."""

from __future__ import annotations

import gc
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from neuro_decisions.drift import file_drift, judge, line_marks
from neuro_decisions.drift.cache_keys import Footing, Footings, attribute_files, cache_key
from neuro_decisions.drift.departures import Departures
from neuro_decisions.drift.judge import Change, FileDrift, Grade, Redefinition
from neuro_decisions.drift.moved_code import (
    Arrival,
    Removal,
    Search,
    may_have_moved,
    worth_a_search,
)
from neuro_decisions.drift.origins import likely_origins
from neuro_decisions.drift.stakes import Stake, is_named
from neuro_decisions.drift.versions import (
    MissingBlob,
    OutOfTime,
    TooLarge,
    Versions,
)
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.git.process import decode
from neuro_decisions.git.trees import is_submodule
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, INCIDENTAL, WatchedFile
from neuro_decisions.source import generated, roles
from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE
from neuro_decisions.source.languages import has_definitions
from neuro_decisions.source.version import Version

__all__ = ["Graded", "Holding", "Measurer", "MissingBlob"]

_MOST_MOVES = 8  # of the same code
_LONG_FILE = 10_000  # bytes


class Holding(NamedTuple):
    """A file with code of a decision in it: one that its commit changed, or that code moved to."""

    file: WatchedFile
    subjects: Sequence[str]
    origin: str | None = None  # the blob of the file that the commit made it from
    source: str = ""  # the file that the code came from
    level: int = judge.NOTHING  # the decision's stake there
    lines: Sequence[int] = ()  # that came, as indices into the code of `file.decided`


class Graded(NamedTuple):
    grade: Grade
    complete: bool  # all that it rests on could be read
    changes: Sequence[Change] = ()
    footings: Sequence[Footing] = ()  # of the searches for missing code


class Measurer:
    """`pending` is a change that has yet to land, and `uncommitted` the blobs that git lacks."""

    def __init__(
        self,
        ws: Workspace,
        deadline: float | None = None,
        uncommitted: Mapping[str, bytes] | None = None,
        pending: Sequence[FileChange] = (),
    ) -> None:
        self._ws, self._deadline, self._pending = ws, deadline, pending
        self._in_a_hook = ws.repo.offline and deadline is not None
        self._versions = Versions(ws, uncommitted or {}, in_a_hook=self._in_a_hook)
        self._blobs = self._versions.blobs
        self._departures = Departures(ws, self._on_time)
        self._gaps = 0  # how often something was guessed for want of a blob
        self._lacks_attributes = False
        self._looks: dict[tuple[str, str | None], bool] = {}
        self._footings = Footings(ws)
        self._searched: list[Footing] = []
        self._was_collecting = gc.isenabled()
        gc.disable()  # measuring makes no cycles, and looking for them takes a third of its time

    def __enter__(self) -> Measurer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._was_collecting:
            gc.enable()
        self._blobs.close()
        self._departures.close()

    def version(self, path: str, blob: str | None) -> Version:
        return self._versions.get(path, blob)

    def _on_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise OutOfTime

    @cached_property
    def _marks(self) -> dict[str, list[tuple[str, bool | None]]]:
        files = {at: self._blobs.read(blob) for at, blob in attribute_files(self._ws.tree).items()}
        self._lacks_attributes = None in files.values()
        return {at: generated.generated_marks(decode(text)) for at, text in files.items() if text}

    def grade(
        self,
        subjects: Sequence[str],
        files: Sequence[WatchedFile],
        bases: Mapping[str, str | None] | None = None,
        moved: Sequence[Holding] = (),
    ) -> Graded:
        """With `bases`, only what the pending change did to those paths since those blobs counts.

        Then `moved` must give the files that code had moved to before.
        """
        gaps, self._searched = self._gaps, []
        holdings = list(_holdings(subjects, files))
        # Tests and docs cannot add to what changed code shows, and are half of the reading.
        code = [h for h in holdings if subjects or roles.role_of(h.file.path) == roles.SOURCE]
        try:
            found, changes = self._graded(subjects, code, bases, moved)
            is_code = any(c.drift and c.drift.stake >= judge.SOURCE for c in changes)
            if len(code) < len(holdings) and (found.drift == INCIDENTAL or not is_code):
                found, changes = self._graded(subjects, holdings, bases, moved)
        except (MissingBlob, OutOfTime):
            return Graded(Grade(None), False)
        complete = self._gaps == gaps and not self._lacks_attributes
        return Graded(found, complete, changes, self._searched)

    def _graded(
        self,
        subjects: Sequence[str],
        holdings: Sequence[Holding],
        bases: Mapping[str, str | None] | None,
        moved: Sequence[Holding],
    ) -> tuple[Grade, list[Change]]:
        def judged(changes: Sequence[Change]) -> Grade:
            if all(change.drift for change in changes):
                measured = {change.file for change in changes}
                rest = (holding for holding in holdings if holding.file not in measured)
                threshold = self._ws.settings.direct_threshold
                return judge.judge(subjects, changes, map(self._unchanged, rest), threshold)
            # Nothing in the unread files could undo what a subject shows.
            self._gaps += 1
            found = judge.judge(subjects, changes, (), threshold=float("inf"))
            return found if found.subject and found.drift == DIRECT else Grade(None)

        if bases is None:
            return self._searching_as_needed(holdings, judged)
        changes = self._traced([*holdings, *moved], bases)
        return judged(changes), changes

    def _searching_as_needed(
        self, holdings: Iterable[Holding], judged: Callable[[Sequence[Change]], Grade]
    ) -> tuple[Grade, list[Change]]:
        """Searching history is slow, and most missing code was simply deleted."""
        settled: list[Change] = []
        waiting: list[tuple[Holding, Change]] = []
        for holding in holdings:
            if holding.file.changed:
                change = self._change(holding, holding.file.accepted)
                if may_have_moved(change.drift):
                    waiting.append((holding, change))
                else:
                    settled.append(change)
        waiting.sort(key=lambda each: each[1].rank, reverse=True)
        while True:
            unsearched = [change for _, change in waiting]
            found = judged(changes := [*settled, *unsearched])
            if not (waiting and worth_a_search(unsearched, settled, found)):
                return found, changes
            holding, change = waiting.pop(0)
            settled += (each for _, each in self._follow(holding, change.base, pending=False))

    def trace(self, subjects: Sequence[str], files: Sequence[WatchedFile]) -> list[Change]:
        """Each file that changed, and each that code moved to; the most telling first."""
        return self._traced(_holdings(subjects, files), None)

    def _traced(
        self, holdings: Iterable[Holding], bases: Mapping[str, str | None] | None
    ) -> list[Change]:
        found: list[Change] = []
        for holding in holdings:
            file = holding.file
            base = file.accepted if bases is None else bases.get(file.path, file.current)
            if base != file.current:
                found += (each for _, each in self._follow(holding, base, bases is not None))
        return sorted(found, key=lambda change: change.rank, reverse=True)

    def moved(self, subjects: Sequence[str], files: Sequence[WatchedFile]) -> list[Holding]:
        """The files that a decision's code has moved to, before a verdict on it or since."""
        restored = [f._replace(accepted=f.decided) for f in files if f.accepted != f.decided]
        found = {
            (reached.file, reached.source): reached
            for holding in _holdings(subjects, [*restored, *files])
            if holding.file.changed
            for reached, _ in self._follow(holding, holding.file.accepted, pending=False)
            if reached.source
        }
        return list(found.values())

    def _follow(
        self, holding: Holding, base: str | None, pending: bool, moves: int = 0
    ) -> Iterator[tuple[Holding, Change]]:
        """What became of a file, and then of each that its code moved to."""
        change, removal = self._change(holding, base), None
        if change.drift and may_have_moved(change.drift) and moves < _MOST_MOVES:
            removal = self._removal(holding, base, change.drift, pending)
        if removal and (removal.arrivals or removal.rewritten):
            change = self._change(holding, base, removal)
        yield holding, change
        if removal and change.drift:
            for commit, path, old, new, lines, subjects in removal.arrivals:
                current = new if pending else self._ws.tree.blob(path)
                there = WatchedFile(path, path, commit, old, new, new, current)
                onward = Holding(
                    there, subjects, None, holding.file.path, change.drift.stake, lines
                )
                yield from self._follow(onward, new, pending, moves + 1)

    def _change(self, holding: Holding, base: str | None, removal: Removal | None = None) -> Change:
        try:
            drift = self._measure(holding, base, removal)
        except MissingBlob:
            drift = None
        brought = holding.subjects if holding.source else ()
        return Change(holding.file, base, drift, holding.source, brought)

    def _unchanged(self, holding: Holding) -> FileDrift:
        file = holding.file._replace(current=holding.file.accepted)
        return self._measure(holding._replace(file=file), file.accepted)

    def _removal(
        self, holding: Holding, base: str | None, drift: FileDrift, pending: bool
    ) -> Removal | None:
        file = holding.file
        key = cache_key("moved", tuple(file), base, json.dumps(drift))
        if not pending and (cached := self._ws.cache.get([key]).get(key)):
            stored, rested_on = json.loads(cached)
            if footing := self._footings.renewed(Footing(*rested_on)):
                self._searched.append(footing)
                found = Removal(*stored)
                return found._replace(arrivals=[Arrival(*each) for each in found.arrivals])
        self._on_time()
        try:
            old, new = (self.version(file.path, blob) for blob in (base, file.current))
            search = Search(self._versions, old, new, drift)
            if pending:
                return search.run(
                    lambda _: self._departures.pending(file, str(base), self._pending)
                )
            found = search.run(lambda holds: self._departures.find(file, holds))
        except MissingBlob:
            self._gaps += 1
            return None
        footing = self._footings.of(file, found.commits)
        self._searched.append(footing)
        # A partial clone that may not fetch cannot tell a missing blob from a missing file.
        is_blind = self._ws.repo.partial and self._ws.repo.offline
        if is_blind or not (found.commits or self._departures.leads_to(file)):
            self._gaps += 1
        else:
            self._ws.cache.put({key: json.dumps([found, footing])})
        return found

    def _measure(
        self, holding: Holding, base: str | None, removal: Removal | None = None
    ) -> FileDrift:
        file, subjects = holding.file, holding.subjects
        mark = generated.marked(file.path, self._marks)
        if mark is None and generated.is_generated_path(file.path, self._ws.settings.generated):
            mark = True
        if mark:
            return FileDrift(judge.GENERATED)
        is_data = mark is None and roles.role_of(file.path) == roles.DATA
        if is_data and not is_named(file.path, subjects) and not self._defines(file, subjects):
            return FileDrift(judge.DATA)
        blobs = holding.origin, file.before, file.decided, file.accepted, base, file.current
        moves = holding.level, list(holding.lines), removal and json.dumps(removal)
        key = cache_key("file", file.path, mark, blobs, tuple(subjects), moves)
        if cached := self._ws.cache.get([key]).get(key):
            found = FileDrift(*json.loads(cached))
            return found._replace(redefined=[Redefinition(*each) for each in found.redefined])
        self._on_time()
        gaps = self._gaps
        try:
            if mark is None and self._looks_generated(file):
                found = FileDrift(judge.GENERATED)
            else:
                life = self._life(file, base, holding.origin)
                self._note_lines(file, life)
                held = Stake(holding.level, set(holding.lines)) if holding.source else None
                found = file_drift.measure(life, subjects, held, removal and removal.away)
        except TooLarge:
            if self._in_a_hook:
                raise
            stake = judge.HAS_SUBJECT if is_named(file.path, subjects) else judge.ASSET
            found = FileDrift(judge.OPAQUE, gone=int(file.current is None), stake=stake, huge=True)
        except MissingBlob:
            if not self._is_a_submodule(file):
                raise
            found = FileDrift(judge.OPAQUE, gone=int(file.current is None), stake=judge.SOURCE)
        if self._gaps == gaps:
            self._ws.cache.put({key: json.dumps(found)})
        return found

    def _note_lines(self, file: WatchedFile, life: file_drift.Life) -> None:
        """For a git hook, which cannot afford to grade a long file, or to read all its versions."""
        if file.decided and _LONG_FILE < len(life.decided.source) <= LARGEST_READ_AS_CODE:
            key = line_marks.key_of(file.before, file.decided)
            if not self._ws.cache.get([key]):
                before = self.version(file.path, file.before).source
                self._ws.cache.put({key: line_marks.fingerprint(before, life.decided.source)})

    def _defines(self, file: WatchedFile, subjects: Sequence[str]) -> bool:
        """Settings may be kept in a folder named for data; a test's fixtures are not such."""
        if not (subjects and has_definitions(file.path)) or roles.is_for_tests(file.path):
            return False
        try:
            return any(map(self.version(file.path, file.decided).defining, subjects))
        except TooLarge:
            return False

    def _looks_generated(self, file: WatchedFile) -> bool:
        """As the decision left it: replacing a source file with a program's output is a change."""
        key = file.path, file.decided or file.before
        if key not in self._looks:
            self._looks[key] = generated.looks_generated(file.path, self.version(*key).source)
        return self._looks[key]

    def written(self, file: WatchedFile, origin: str | None) -> tuple[Version, Version]:
        """The file before and after the decision's commit, which may have moved it there."""
        before = self.version(file.path, file.before)
        decided = before if file.decided == file.before else self.version(file.path, file.decided)
        if origin and file_drift.is_a_move(moved := self.version(file.path, origin), decided):
            return moved, decided
        return before, decided

    def _life(self, file: WatchedFile, base: str | None, origin: str | None) -> file_drift.Life:
        before, decided = self.written(file, origin)
        try:
            same = file.accepted == file.decided
            accepted = decided if same else self.version(file.path, file.accepted)
        except MissingBlob as error:
            if self._ws.repo.partial or isinstance(error, TooLarge):
                raise
            # A verdict outlives the commit that it accepted, which a rebase and gc may take away.
            self._gaps += 1
            accepted = decided
        start = accepted if base == file.accepted else self.version(file.path, base)
        current = start if base == file.current else self.version(file.path, file.current)
        return file_drift.Life(before, decided, accepted, start, current)

    def _is_a_submodule(self, file: WatchedFile) -> bool:
        commit = file.commit if file.decided else f"{file.commit}^"
        return is_submodule(self._ws.repo, commit, file.origin)


def _holdings(subjects: Sequence[str], files: Sequence[WatchedFile]) -> Iterator[Holding]:
    origins = likely_origins(files)
    return (Holding(file, subjects, origins.get(file.origin)) for file in files)
