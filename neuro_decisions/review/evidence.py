"""Why a decision is STALE, in full: the commits that did it, and their diff."""

from collections.abc import Iterator, Sequence

from neuro_decisions.drift.causes import Causes
from neuro_decisions.drift.grading import grade
from neuro_decisions.drift.hunks import FileDiff, hunks
from neuro_decisions.drift.judge import DATA, DELETED, GENERATED, OPAQUE, REFORMATTED, Change
from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git.history import summaries
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.subjects import unique
from neuro_decisions.review.guard_states import breakers

_MOST_FILES = 50  # whose hunks are worked out, short of a full diff
_UNREADABLE = "a version of it is not in this clone"
_NOTES = {
    DATA: "data or release notes",
    DELETED: "deleted",
    GENERATED: "generated",
    OPAQUE: "not text",
    REFORMATTED: "only formatting or comments",
}


def with_commits(ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
    """The same decisions, each STALE one with the commits that made it so."""
    causes = Causes(ws, (file for each in decisions if each.stale for file in each.watched))

    def commits(decision: Decision) -> tuple[str, ...]:
        return unique((*breakers(ws, decision), *causes.stale_commits(decision.watched)))

    return [
        d._replace(stale=d.stale._replace(commits=commits(d))) if d.stale else d for d in decisions
    ]


def explained(ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
    """Each with its grade and the commits that made it STALE."""
    return with_commits(ws, grade(ws, decisions, progress=ws.progress))


def with_evidence(ws: Workspace, decision: Decision) -> Decision:
    return explained(ws, [decision])[0]


def stale_diff(ws: Workspace, decision: Decision, *, full: bool = False) -> list[FileDiff]:
    """From the accepted version of each changed file to HEAD's, the most telling file first."""
    if decision.stale is None:
        return []
    with Measurer(ws) as measurer:
        changes = measurer.trace(decision.subjects, decision.watched)
        return list(diffs(measurer, changes, full=full))


def diffs(
    measurer: Measurer, changes: Sequence[Change], *, full: bool = False
) -> Iterator[FileDiff]:
    """Unless `full`, edits elsewhere are left out where there is anything more to the point."""
    harmed = any(change.drift and any(change.drift.weight[:2]) for change in changes)
    seen = set()
    for rank, (file, base, drift, *_) in enumerate(changes):
        path = file.path
        if base == file.current or (path, base) in seen:  # it may be watched under two names
            continue
        seen.add((path, base))
        diff = FileDiff(path, file.origin, _NOTES.get(drift.kind, "") if drift else _UNREADABLE)
        if drift and drift.kind == OPAQUE and drift.huge:
            diff = diff._replace(note="too large to compare")
        if (
            drift
            and drift.kind != OPAQUE
            and (full or (drift.kind not in (GENERATED, DATA) and rank < _MOST_FILES))
        ):
            try:
                old, new = (measurer.version(path, blob) for blob in (base, file.current))
            except MissingBlob:
                diff = diff._replace(note=_UNREADABLE)
            else:
                every = [] if old.binary or new.binary else hunks(old.source, new.source, drift)
                shown = tuple(hunk for hunk in every if full or hunk.bears or not harmed)
                diff = diff._replace(hunks=shown, omitted=len(every) - len(shown))
        yield diff


def culprits(ws: Workspace, decision: Decision) -> list[str]:
    """A line for each commit that `with_commits` found."""
    return summaries(ws.repo, decision.stale.commits or ()) if decision.stale else []
