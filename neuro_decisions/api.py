"""The public Python API. What `neuro_decisions` exports is promised; every other module is not."""

from __future__ import annotations  # the pinned signatures show them as text

import os
from collections.abc import Iterable
from datetime import datetime

from neuro_decisions.authoring.approval import approve, undo
from neuro_decisions.authoring.proposals import propose
from neuro_decisions.errors import Busy, DecisionsError, NotARepository, StoreError, UnknownDecision
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.graph.conflicts import conflicts
from neuro_decisions.graph.impact import MOST_TESTS
from neuro_decisions.history.answers import from_history
from neuro_decisions.history.keeping import keep
from neuro_decisions.history.quotes import QuotedCommit
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, SOURCES, STATUSES, Decision, Link, Staleness
from neuro_decisions.model.journal import one_of
from neuro_decisions.recall.governance import governed_by
from neuro_decisions.recall.why import why
from neuro_decisions.review.check import check
from neuro_decisions.review.evidence import with_evidence
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch
from neuro_decisions.search.query import MODES, Filters, query
from neuro_decisions.search.revisit import revisit
from neuro_decisions.status import lookup, sharing, verdicts

__all__ = [
    "Busy",
    "Conflict",
    "Decision",
    "DecisionsError",
    "Link",
    "NotARepository",
    "QuotedCommit",
    "Repository",
    "Staleness",
    "StoreError",
    "Touch",
    "UnknownDecision",
]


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
        self._facade = Facade(lambda: locate(self.path))

    def __repr__(self) -> str:
        return f"Repository({self.path!r})"

    def _from_here(self) -> Facade:
        return Facade(lambda: locate(self.path)._replace(here=os.getcwd()))

    def why(self, question: str, *, limit: int = 10) -> list[Decision]:
        """The decisions in force about a name, a path, `PATH:LINE` or a question, best first."""
        _check_limit(limit)
        return self._from_here().ask(why, question, limit).decisions

    def history(self, question: str, *, limit: int = 10) -> list[QuotedCommit]:
        """What commits that record no decision say of the same, best first: `why --history`."""
        _check_limit(limit)
        return self._from_here().ask(from_history, question, limit)

    def keep(self, commit: QuotedCommit | str, rationale: str = "") -> Decision:
        """Makes a commit's reason, or `rationale`, its decision, in an empty commit."""
        reference = commit if isinstance(commit, str) else commit.reference
        return self._facade.graded(lookup.get, self._facade.ask(keep, reference, rationale).id)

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
        one_of("mode", mode, MODES)
        if source is not None:
            one_of("source", source, SOURCES)

        def work(ws: Workspace) -> list[Decision]:
            filters = Filters(path and ws.from_root(path), author, since, source)
            return query(ws, text, statuses=statuses, limit=limit, filters=filters, mode=mode)

        return self._facade.graded(work)

    def get(self, id: str) -> Decision:
        """One decision of any status, with the commits that made it STALE."""
        return self._facade.ask(lambda ws: with_evidence(ws, lookup.get(ws, id)))

    def governed_by(self, paths: str | Iterable[str]) -> dict[str, list[Decision]]:
        """The decisions in force for each file, under the path as it was given."""
        return self._facade.graded(governed_by, _several(paths))

    def check(self, range: str | None = None, *, staged: bool = False) -> list[Touch]:
        """What a range, the staged change or else all uncommitted edits touch, the worst first."""
        return self._facade.ask(lambda ws: check(ws, Pending(ws.repo, range, staged=staged)))

    def impact(
        self, id: str, *, depth: int = 3, tests: int = MOST_TESTS, forge: bool = False
    ) -> dict[str, object]:
        """What revisiting a decision, named by id or in words, would touch: `impact --json`."""
        found = self._facade.graded(revisit, id, depth=depth, tests=tests)
        if forge:
            from neuro_decisions.pulls.open_work import with_open_work  # loads httpx

            found = self._facade.ask(with_open_work, found)
        return found.to_json()

    def conflicts(self) -> list[Conflict]:
        """Decisions that contradict each other, and links that lead nowhere."""
        return self._facade.ask(conflicts)

    def invalidate(self, id: str, reason: str, *, commit: bool = False) -> Decision:
        """Retracts a decision in this clone, or with `commit` in an empty commit."""
        given = self._facade.ask(verdicts.invalidate, id, reason, commit=commit)
        return self._facade.graded(lookup.get, given.ids[0])

    def restore(self, id: str, reason: str = "", *, commit: bool = False) -> Decision:
        """Says that a decision holds for the code at HEAD."""
        given = self._facade.ask(verdicts.restore, [id], reason=reason, commit=commit)
        return self._facade.graded(lookup.get, given.ids[0])

    def undo(self, id: str, *, commit: bool = False) -> Decision:
        """Takes back the last verdict on a decision, or its approval."""
        undone = self._facade.ask(undo, [id], commit=commit)
        return self._facade.graded(lookup.get, undone.ids[0])

    def share(self, ids: str | Iterable[str] = ()) -> list[Decision]:
        """Commits this clone's verdicts on these decisions; with none, all that are unshared."""
        return self._facade.graded(lookup.load, self._facade.ask(sharing.share, _several(ids)).ids)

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
        forbid: str | Iterable[str] = (),
        require: str | Iterable[str] = (),
    ) -> Decision:
        """Writes a PROPOSED decision file. Refuses no reason, no alternative, or a repeat."""
        written = self._from_here().ask(
            propose,
            title,
            reason,
            _several(alternatives),
            context=context,
            consequences=consequences,
            areas=_several(areas),
            subjects=_several(subjects),
            supersedes=_several(supersedes),
            forbid=_several(forbid),
            require=_several(require),
        )
        return self._facade.ask(lookup.get, written.id)

    def approve(self, id: str, *, by: str | Iterable[str] = (), commit: bool = False) -> Decision:
        """Puts a PROPOSED decision in force, and with `commit` commits its file."""
        approved = self._facade.ask(approve, [id], _several(by), commit=commit)
        return self._facade.graded(lookup.get, approved.ids[0])
