"""The public Python API. What `neuro_decisions` exports is promised; every other module is not."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import Busy, DecisionsError, NotARepository, StoreError, UnknownDecision
from neuro_decisions.facade import answer, from_root
from neuro_decisions.git.worktree import locate
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.model.decision import IN_FORCE, SOURCES, STATUSES, Decision, Link, Staleness
from neuro_decisions.model.journal import one_of
from neuro_decisions.recall import why
from neuro_decisions.review.touch import Touch
from neuro_decisions.search import query
from neuro_decisions.status import lookup, verdicts

if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace

__all__ = [
    "Busy",
    "Conflict",
    "Decision",
    "DecisionsError",
    "Link",
    "NotARepository",
    "Repository",
    "Staleness",
    "StoreError",
    "Touch",
    "UnknownDecision",
]

_Answer = TypeVar("_Answer")


def _several(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise DecisionsError(f"the limit is {limit}; give 0 or more")


class Repository:
    """The decisions of the git repository around `path`.

    Every call catches up with HEAD first. Nothing stays open between calls, so there is nothing to
    close, and threads may share one. Paths are absolute, or from the repository's root.
    """

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        located = locate(os.fspath(path) or os.curdir)
        self.path: str = located.root or located.git_dir

    def __repr__(self) -> str:
        return f"Repository({self.path!r})"

    def _ask(self, work: Callable[[Workspace], _Answer]) -> _Answer:
        return answer(self.path, work)

    def _graded(self, work: Callable[[Workspace], list[Decision]]) -> list[Decision]:
        return self._ask(lambda ws: grade(ws, work(ws)))

    def why(self, question: str, *, limit: int = 10) -> list[Decision]:
        """The decisions in force about a name, a file, a folder or `PATH:LINE`, the best first."""
        _check_limit(limit)
        return self._ask(lambda ws: why.why(ws, question, limit).decisions)

    def query(
        self,
        text: str = "",
        *,
        status: str | Iterable[str] = IN_FORCE,
        limit: int | None = None,
        mode: str = "keyword",
        path: str | None = None,
        author: str | None = None,
        since: datetime | None = None,
        source: str | None = None,
    ) -> list[Decision]:
        """The best matches first; with no text, the newest first. Status `ALL` is any status."""
        _check_limit(limit)
        named = [one_of("status", word.upper(), (*STATUSES, "ALL")) for word in _several(status)]
        statuses = STATUSES if "ALL" in named else named
        one_of("mode", mode, query.MODES)
        if source is not None:
            one_of("source", source, SOURCES)

        def work(ws: Workspace) -> list[Decision]:
            filters = query.Filters(path and from_root(ws, path), author, since, source)
            return query.query(ws, text, statuses=statuses, limit=limit, filters=filters, mode=mode)

        return self._graded(work)

    def get(self, id: str) -> Decision:
        """One decision of any status, with the commits that made it STALE."""
        from neuro_decisions.review.evidence import with_evidence

        return self._ask(lambda ws: with_evidence(ws, lookup.get(ws, id)))

    def governed_by(self, paths: str | Iterable[str]) -> dict[str, list[Decision]]:
        """The decisions in force for each file, under the path as it was given."""
        from neuro_decisions.recall.governance import governed_by

        listed = _several(paths)

        def work(ws: Workspace) -> dict[str, list[Decision]]:
            inside = {path: from_root(ws, path) for path in listed}
            found = governed_by(ws, set(inside.values()))
            each = {decision.id: decision for own in found.values() for decision in own}
            graded = dict(zip(each, grade(ws, list(each.values())), strict=True))
            return {path: [graded[d.id] for d in found[at]] for path, at in inside.items()}

        return self._ask(work)

    def check(self, range: str | None = None, *, staged: bool = False) -> list[Touch]:
        """What a range, the staged change or else all uncommitted edits touch, the worst first."""
        from neuro_decisions.review.check import check
        from neuro_decisions.review.pending import Pending

        return self._ask(lambda ws: check(ws, Pending(ws.repo, range, staged=staged)))

    def impact(self, id: str, *, depth: int = 3) -> dict[str, object]:
        """What revisiting a decision would touch, as `impact --json` prints it."""
        from neuro_decisions.graph.impact import impact

        def work(ws: Workspace) -> dict[str, object]:
            found = impact(ws, id, depth=depth)
            return found._replace(decision=grade(ws, [found.decision])[0]).to_json()

        return self._ask(work)

    def conflicts(self) -> list[Conflict]:
        """Decisions that contradict each other, and links that lead nowhere."""
        from neuro_decisions.graph.conflicts import conflicts

        return self._ask(conflicts)

    def invalidate(self, id: str, reason: str, *, commit: bool = False) -> Decision:
        """Retracts a decision in this clone, or with `commit` in an empty commit."""
        return self._ask(lambda ws: verdicts.invalidate(ws, id, reason, commit=commit))

    def restore(self, id: str, reason: str = "", *, commit: bool = False) -> Decision:
        """Says that a decision holds for the code at HEAD."""

        def work(ws: Workspace) -> list[Decision]:
            return [verdicts.restore(ws, [id], reason=reason, commit=commit)[0].decision]

        return self._graded(work)[0]

    def propose(
        self,
        title: str,
        reason: str,
        alternatives: str | Iterable[str],
        *,
        context: str = "",
        consequences: str = "",
        areas: str | Iterable[str] = (),
        subjects: str | Iterable[str] = (),
        supersedes: str | Iterable[str] = (),
    ) -> Decision:
        """Writes a PROPOSED decision file. Refuses no reason, no alternative, or a repeat."""
        from neuro_decisions.authoring.proposals import propose

        rejected, globs, names, ids = map(_several, (alternatives, areas, subjects, supersedes))
        return self._ask(
            lambda ws: propose(
                ws,
                title,
                reason,
                rejected,
                context=context,
                consequences=consequences,
                areas=globs,
                subjects=names,
                supersedes=ids,
            )
        )

    def approve(self, id: str) -> Decision:
        """Puts a PROPOSED decision in force."""
        from neuro_decisions.authoring.decision_files import approve

        def work(ws: Workspace) -> list[Decision]:
            written = approve(ws, id)
            ws.refresh()
            return [lookup.get(ws, written.id)]

        return self._graded(work)[0]
