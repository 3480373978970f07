"""Grading drift on demand. A grade that is cached costs no process and no further import."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence

from neuro_decisions.drift.cache_keys import attribute_files, cache_key
from neuro_decisions.drift.judge import LOST_AREAS, Grade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, Decision, WatchedFile
from neuro_decisions.model.progress import Progress, silent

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
        if cached := self._ws.cache.get([key]).get(key):
            return Grade(*json.loads(cached))
        if (measurer := self._in_time()) is None:
            return Grade(None)
        found, complete = measurer.grade(subjects, files)
        if complete:
            self._ws.cache.put({key: json.dumps(found)})
        return found

    def explain(
        self, sought: Sequence[tuple[Grade, WatchedFile]], progress: Progress
    ) -> list[Grade]:
        """Grades that a subject caused, each naming the commit, where that can be found."""
        hurried = self._deadline is not None or self._ws.repo.offline
        keys = [cache_key("culprit", found, tuple(file)) for found, file in sought]
        known = {  # a commit, then any file that it moved the subject to
            key: told
            for key, told in self._ws.cache.get(keys).items()
            if told == _NOT_FOUND
            or (told == _NOT_FOUND_YET and hurried)
            or told.partition(" ")[0] in self._ws.graph  # a rebase leaves only the blobs
        }
        left = {key: each for key, each in zip(keys, sought, strict=True) if key not in known}
        if left and (measurer := self._in_time()):
            from neuro_decisions.drift.causes import Causes

            causes = Causes(self._ws, [file for _, file in left.values()], hurried=hurried)
            # File by file, so that each version is parsed once.
            for done, key in enumerate(sorted(left, key=lambda key: left[key][1].path)):
                if not self._in_time():
                    break
                progress("Finding what changed them", done, len(left))
                if cause := causes.explain(measurer, *left[key]):
                    known[key] = f"{cause[0]} {json.dumps(cause[1])}"
                else:
                    known[key] = _NOT_FOUND_YET if hurried else _NOT_FOUND
                self._ws.cache.put({key: known[key]})
        return [_told(f, known.get(key, "")) for key, (f, _) in zip(keys, sought, strict=True)]


def _told(found: Grade, cause: str) -> Grade:
    if cause in (_NOT_FOUND, _NOT_FOUND_YET):
        return found
    commit, _, destination = cause.partition(" ")
    if path := json.loads(destination):
        found = found.moved_to(path)
    return found._replace(evidence=f"{found.evidence} in {commit[:7]}")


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
    stale = [(at, decision, decision.stale) for at, decision in enumerate(graded) if decision.stale]
    if not stale:
        return graded
    grades, sought = {}, {}
    with _Grader(ws, deadline) as grader:
        for done, (at, decision, _) in enumerate(stale):
            progress("Grading drift", done, len(stale))
            if not decision.watched:  # a decision file, which is STALE for one reason only
                grades[at] = Grade(DIRECT, LOST_AREAS)
                continue
            found = grades[at] = grader.grade(decision.subjects, decision.watched)
            if found.subject and blame:
                file = next(f for f in decision.watched if f.changed and f.path == found.path)
                sought[at] = found, file
        grades.update(zip(sought, grader.explain([*sought.values()], progress), strict=True))
    for at, decision, staleness in stale:
        drift, evidence = grades[at].drift, grades[at].evidence
        graded[at] = decision._replace(stale=staleness._replace(drift=drift, evidence=evidence))
    return graded
