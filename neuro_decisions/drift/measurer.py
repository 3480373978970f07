"""Reading the versions of watched files and measuring each, for the grades that are not cached."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from neuro_decisions.drift import file_drift
from neuro_decisions.drift.cache_keys import attribute_files, cache_key
from neuro_decisions.drift.judge import GENERATED, OPAQUE, FileDrift, Grade, Redefinition, judge
from neuro_decisions.drift.origins import likely_origins
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.process import decode
from neuro_decisions.git.trees import is_submodule
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, WatchedFile
from neuro_decisions.source import generated
from neuro_decisions.source.version import Version

_MOST_BYTES_KEPT = 12 << 20  # of source; read as code, it takes a few times as much


class MissingBlob(Exception):
    """This clone lacks a version of a file, and cannot or may not fetch it."""


class _OutOfTime(Exception):
    pass


class Measurer:
    """`uncommitted` holds contents, by blob id, that git has not stored yet."""

    def __init__(
        self,
        ws: Workspace,
        deadline: float | None = None,
        uncommitted: Mapping[str, bytes] | None = None,
    ) -> None:
        self._ws, self._deadline = ws, deadline
        self._uncommitted = uncommitted or {}
        self._blobs = Blobs(ws.repo)
        self._gaps = 0  # how often something was guessed for want of a blob
        self._lacks_attributes = False
        self._looks: dict[tuple[str, str | None], bool] = {}
        self._versions: dict[tuple[str, str | None], Version] = {}  # the last used comes last
        self._bytes_kept = 0

    def __enter__(self) -> Measurer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._blobs.close()

    def version(self, path: str, blob: str | None) -> Version:
        found = self._versions.pop((path, blob), None)
        if found is None:
            found = self._read(path, blob)
            if len(found.source) > _MOST_BYTES_KEPT // 10:  # one bundle would push out hundreds
                return found
            self._bytes_kept += len(found.source)
        self._versions[path, blob] = found
        while self._bytes_kept > _MOST_BYTES_KEPT:
            self._bytes_kept -= len(self._versions.pop(next(iter(self._versions))).source)
        return found

    def _read(self, path: str, blob: str | None) -> Version:
        if blob is None:
            return Version(path, None)
        source = self._uncommitted[blob] if blob in self._uncommitted else self._blobs.read(blob)
        if source is None:
            raise MissingBlob(path)
        return Version(path, source)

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
    ) -> tuple[Grade, bool]:
        """The grade, and whether all that it rests on could be read.

        With `bases`, only what happened to those paths since those blobs counts.
        """
        gaps = self._gaps
        origins = likely_origins(files)

        def unchanged() -> Iterator[FileDrift]:
            for file in files:
                if file.path not in changed:
                    still = file._replace(current=file.accepted)
                    yield self._measure(still, file.accepted, origins.get(file.origin), ())

        try:
            measured = self.changes(subjects, files, bases)
            changed = {path: found for path, found in measured.items() if found}
            if len(changed) < len(measured):
                # Nothing in the unread files could undo what a subject or a binary file shows.
                found = judge(subjects, changed, (), threshold=float("inf"))
                return found if found.subject and found.drift == DIRECT else Grade(None), False
            found = judge(subjects, changed, unchanged(), self._ws.settings.direct_threshold)
        except (MissingBlob, _OutOfTime):
            return Grade(None), False
        return found, self._gaps == gaps and not self._lacks_attributes

    def changes(
        self,
        subjects: Sequence[str],
        files: Sequence[WatchedFile],
        bases: Mapping[str, str | None] | None = None,
    ) -> dict[str, FileDrift | None]:
        """What became of each file that changed; None where that cannot be read."""
        origins = likely_origins(files)
        found: dict[str, FileDrift | None] = {}
        for file in files:
            base = file.accepted if bases is None else bases.get(file.path, file.current)
            if base == file.current:
                continue
            try:
                measured = self._measure(file, base, origins.get(file.origin), subjects)
            except MissingBlob:
                found[file.path] = None
                continue
            other = found.get(file.path)  # a moved file may be watched under two names
            found[file.path] = max(measured, other or measured, key=lambda each: each.weight)
        return found

    def _measure(
        self, file: WatchedFile, base: str | None, origin: str | None, subjects: Sequence[str]
    ) -> FileDrift:
        mark = generated.marked(file.path, self._marks)
        if mark is None and generated.is_generated_path(file.path, self._ws.settings.generated):
            mark = True
        if mark:
            return FileDrift(GENERATED)
        blobs = origin, file.before, file.decided, file.accepted, base, file.current
        key = cache_key("file", file.path, mark, blobs, tuple(subjects))
        if cached := self._ws.cache.get([key]).get(key):
            found = FileDrift(*json.loads(cached))
            return found._replace(redefined=[Redefinition(*each) for each in found.redefined])
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise _OutOfTime
        gaps = self._gaps
        try:
            if mark is None and self._looks_generated(file):
                found = FileDrift(GENERATED)
            else:
                found = file_drift.measure(self._life(file, base, origin), subjects)
        except MissingBlob:
            if not self._is_a_submodule(file):
                raise
            found = FileDrift(OPAQUE, gone=int(file.current is None))
        if self._gaps == gaps:
            self._ws.cache.put({key: json.dumps(found)})
        return found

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
        except MissingBlob:
            if self._ws.repo.partial:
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
