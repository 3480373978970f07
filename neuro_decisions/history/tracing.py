"""The commits that made some lines what they are.

Git names the commit that last wrote each line. Where that line came from is worked out here, and
git is asked again from there, so a line is followed and not the hunk around it.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.tracing.writers import FileAt, LastWrite, writers
from neuro_decisions.history.line_edits import LineEdit, Listing, Rewrite
from neuro_decisions.history.survival import changes_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.roles import are_alike

LACKS_VERSIONS = (
    "this clone lacks earlier versions of the file; `why --history` lets git fetch them"
)

_MOST_BLAMES = 16
_SIDE_BY_SIDE = 4
_MOST_READ = 40  # commits whose edit is looked into; any other is taken at its word
_MOST_DONORS = 12  # files of one commit that are searched for a line that moved
_MOST_LINES_SOUGHT = 60  # in those files


@dataclass
class LineWork:
    """What a commit did to the lines, beyond their layout, place, names and types."""

    gained: set[str] = field(default_factory=set)  # terms
    lines: int = 0
    size: int = 0  # how many lines of the file it wrote in all


class _UnreadVersion(Exception):
    """A version is too large, or is not in this clone."""


class Tracer:
    def __init__(self, ws: Workspace, blobs: Blobs) -> None:
        self._ws, self._blobs = ws, blobs
        self._cut_off = set(ws.repo.shallow_boundary())  # they seem to write every line
        self._listings: dict[FileAt, Listing] = {}
        self._waiting: dict[FileAt, set[int]] = {}
        self._unexplained: set[FileAt] = set()  # those that a cosmetic edit led to
        self._found: dict[str, LineWork] = {}
        self._reads = 0

    def _listing(self, file: FileAt) -> Listing:
        if file not in self._listings:
            source = None if "\n" in file.path else self._blobs.read(f"{file.commit}:{file.path}")
            if source is None:
                raise _UnreadVersion
            self._listings[file] = Listing(file.path, source)
        return self._listings[file]

    def _follow(self, file: FileAt, edit: LineEdit) -> None:
        if edit.sources:
            self._waiting.setdefault(file, set()).update(edit.sources)
            if edit.is_cosmetic:
                self._unexplained.add(file)

    def _from_other_files(self, file: FileAt, lines: list[int]) -> dict[int, LineEdit]:
        """Those of the lines that the same commit took out of another file, which are followed."""
        found: dict[int, LineEdit] = {}
        changes = changes_of(self._ws, [file.commit]).get(file.commit, [])
        donors = [
            c for c in changes if c.old and c.path != file.path and are_alike(c.path, file.path)
        ]
        for change in sorted(donors, key=lambda change: bool(change.new))[:_MOST_DONORS]:
            donor = FileAt(self._ws.graph[file.commit].parents[0], change.path)
            left = set(self._listing(FileAt(file.commit, change.path)).keys if change.new else ())
            removed = [n for n, key in enumerate(self._listing(donor).keys) if key not in left]
            if not removed:
                continue
            move = Rewrite(self._listing(donor), self._listing(file))
            for line in lines[:_MOST_LINES_SOUGHT]:
                if line not in found and (edit := move.moved_from(line, removed, 3)):
                    found[line] = edit
                    self._follow(donor, edit)
        return found

    def _read(self, written: LastWrite) -> None:
        file, before = written.file, written.before
        self._reads += 1
        if self._reads > _MOST_READ:
            self._found.setdefault(file.commit, LineWork()).lines += len(written.lines)
            return
        new = self._listing(file)
        rewrite = Rewrite(self._listing(before) if before else Listing(file.path, b""), new)
        edits = {n: rewrite.edit_of(n) for n in written.lines if n < len(new.lines)}
        for line, edit in edits.items():
            self._follow(before or file, edit)
            for extracted in rewrite.assignments(line, edit.gained):
                self._follow(before or file, rewrite.edit_of(extracted))
        if fresh := sorted(n for n, edit in edits.items() if edit.gained and not edit.sources):
            edits |= self._from_other_files(file, fresh)
        for edit in edits.values():
            if not edit.is_cosmetic:
                own = self._found.setdefault(file.commit, LineWork())
                own.gained |= edit.gained
                own.lines += 1
                own.size = len(new.lines) - len(rewrite.kept)

    def _gave_up(self) -> None:
        unfetched = self._ws.repo.partial and self._ws.repo.offline
        self._ws.warn(LACKS_VERSIONS if unfetched else "an earlier version could not be read")

    def _is_late(self) -> bool:
        return self._ws.deadline is not None and time.monotonic() > self._ws.deadline

    def trace(self, starts: Iterable[tuple[FileAt, Iterable[int]]]) -> dict[str, LineWork]:
        for file, lines in starts:
            self._waiting.setdefault(file, set()).update(lines)
        self._waiting = {file: lines for file, lines in self._waiting.items() if lines}
        blames = 0
        while self._waiting and blames < _MOST_BLAMES and not self._is_late():
            self._ws.progress("Following the lines", blames, None)
            order = sorted(
                self._waiting, key=lambda f: (f not in self._unexplained, -len(self._waiting[f]))
            )
            asked = [(file, self._waiting.pop(file)) for file in order[:_SIDE_BY_SIDE]]
            blames += len(asked)
            for answer in writers(self._ws.repo, asked):
                if answer is None:
                    self._gave_up()
                for written in sorted(answer or (), key=lambda one: -len(one.lines)):
                    if written.file.commit not in self._cut_off:
                        try:
                            self._read(written)
                        except _UnreadVersion:
                            self._gave_up()
        return self._found
