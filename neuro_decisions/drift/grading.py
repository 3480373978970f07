"""Grading drift on demand. A grade that is cached costs no process and no further import."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence

from neuro_decisions.drift.cache_keys import Footing, Footings, attribute_files, cache_key
from neuro_decisions.drift.judge import LOST_AREAS, Grade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, Decision, Staleness, WatchedFile
from neuro_decisions.model.progress import Progress, silent
from neuro_decisions.store.index.cache import arrival_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.drift.measurer import Measurer

_NOT_FOUND, _NOT_FOUND_YET = "", "?"


class _Grader:
    def __init__(self, ws: Workspace, deadline: float | None) -> None:
        self._ws, self._deadline = ws, deadline
        self._context = (
            ws.settings.direct_threshold,
            ws.settings.generated,
            attribute_files(ws.tree),
        )
        self._footings = Footings(ws)
        self._measurer: Measurer | None = None

    def __enter__(self) -> _Grader:
        return self

    def __exit__(self, *_: object) -> None:
        if self._measurer is not None:
            self._measurer.close()

    def _in_time(self) -> Measurer | None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            return None
        if self._measurer is None:
            from neuro_decisions.drift.measurer import Measurer

            self._measurer = Measurer(self._ws, self._deadline)
        return self._measurer

    def grade(self, subjects: Sequence[str], files: Sequence[WatchedFile]) -> Grade:
        key = cache_key("grade", self._context, tuple(subjects), [tuple(file) for file in files])
        if cached := self._cached(key):
            return cached
        if (measurer := self._in_time()) is None:
            return Grade(None)
        found, complete, changes, footings = measurer.grade(subjects, files)
        blobs = {change.file.path: change.file.current for change in changes if change.source}
        if complete:
            self._ws.cache.put({key: json.dumps([found, blobs, footings])})
        if blobs:
            self._note_arrivals([*blobs], {file.commit for file in files})
        return found

    def _cached(self, key: str) -> Grade | None:
        """Where code was missing, a grade also rests on history, and on the files it went to."""
        if not (cached := self._ws.cache.get([key]).get(key)):
            return None
        (*said, file), blobs, stored = json.loads(cached)
        found = Grade(*said)._replace(file=file and WatchedFile(*file))
        footings = [Footing(*each) for each in stored]
        renewed = list(map(self._footings.renewed, footings))
        if None in renewed or any(self._ws.tree.blob(path) != blobs[path] for path in blobs):
            return None
        if renewed != footings:
            self._ws.cache.put({key: json.dumps([found, blobs, renewed])})
        return found

    def _note_arrivals(self, paths: Sequence[str], commits: set[str]) -> None:
        """So that a git hook, which has no time to search, knows whose code an edit may change."""
        keys = [arrival_key(path) for path in paths]
        known = self._ws.cache.get(keys)
        self._ws.cache.put({k: " ".join(commits.union(known.get(k, "").split())) for k in keys})

    def explain(self, sought: Sequence[Grade], progress: Progress) -> list[Grade]:
        """Grades that are about a subject, each naming the commit, where that can be found."""
        hurried = self._deadline is not None or self._ws.repo.offline
        keys = [cache_key("culprit", found.subject, tuple(found.file or ())) for found in sought]
        known = {}
        for key, cached in self._ws.cache.get(keys).items():
            commit, stored = json.loads(cached)
            footing = self._footings.renewed(Footing(*stored))
            if footing and (hurried or commit != _NOT_FOUND_YET):
                known[key] = commit
                if footing != Footing(*stored):
                    self._ws.cache.put({key: json.dumps([commit, footing])})
        left = {
            key: (found.subject, found.file)
            for key, found in zip(keys, sought, strict=True)
            if key not in known and found.file
        }
        if left and (measurer := self._in_time()):
            from neuro_decisions.drift.causes import Causes

            causes = Causes(self._ws, [file for _, file in left.values()], hurried=hurried)
            # File by file, so that each version is parsed once.
            for done, key in enumerate(sorted(left, key=lambda key: left[key][1].path)):
                if not self._in_time():
                    break
                progress("Finding what changed them", done, len(left))
                commit = causes.redefinition(measurer, *left[key])
                known[key] = commit or (_NOT_FOUND_YET if hurried else _NOT_FOUND)
                footing = self._footings.of(left[key][1], [commit] if commit else [])
                self._ws.cache.put({key: json.dumps([known[key], footing])})
        return [_told(found, known.get(key, "")) for key, found in zip(keys, sought, strict=True)]


def _told(found: Grade, commit: str) -> Grade:
    if commit in (_NOT_FOUND, _NOT_FOUND_YET):
        return found
    return found._replace(evidence=f"{found.evidence} in {commit[:7]}")


def _is_measured(stale: Staleness) -> bool:
    """A broken guard and a lost subject come with their grade."""
    return not stale.broken and bool(stale.files or not stale.drift)


def grade_files(
    ws: Workspace,
    subjects: Sequence[str],
    files: Sequence[WatchedFile],
    *,
    deadline: float | None = None,
) -> Grade:
    """The drift of a decision with these subjects and files: all of them, changed or not."""
    with _Grader(ws, deadline) as grader:
        return grader.grade(subjects, files)


def grade(
    ws: Workspace,
    decisions: Sequence[Decision],
    *,
    progress: Progress = silent,
    deadline: float | None = None,
    blame: bool = True,
) -> list[Decision]:
    """The same decisions, each STALE one with its drift and evidence.

    Past `deadline`, a time on `time.monotonic()`, those with no cached grade are left without.
    With `blame` the evidence names the commit, which costs more to find than the grade.
    """
    graded = list(decisions)
    stale = [(at, d, d.stale) for at, d in enumerate(graded) if d.stale and _is_measured(d.stale)]
    if not stale:
        return graded
    grades, sought = {}, {}
    with _Grader(ws, deadline) as grader:
        for done, (at, decision, staleness) in enumerate(stale):
            progress("Grading drift", done, len(stale))
            if not staleness.files:
                grades[at] = Grade(DIRECT, LOST_AREAS)
                continue
            found = grades[at] = grader.grade(decision.subjects, decision.watched)
            if found.subject and blame:
                sought[at] = found
        grades.update(zip(sought, grader.explain([*sought.values()], progress), strict=True))
    for at, decision, staleness in stale:
        drift, evidence = grades[at].drift, grades[at].evidence
        graded[at] = decision._replace(stale=staleness._replace(drift=drift, evidence=evidence))
    return graded
