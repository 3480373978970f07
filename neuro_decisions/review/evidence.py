"""Why a decision is STALE, in full: the commits that did it, and their diff."""

from collections.abc import Iterator, Mapping, Sequence

from neuro_decisions.drift.causes import Causes
from neuro_decisions.drift.grading import grade
from neuro_decisions.drift.hunks import FileDiff, hunks
from neuro_decisions.drift.judge import DELETED, GENERATED, OPAQUE, REFORMATTED, FileDrift
from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git.history import summaries
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile

_MOST_FILES = 50  # whose hunks are worked out, short of a full diff
_UNREADABLE = "a version of it is not in this clone"
_NOTES = {
    DELETED: "deleted",
    GENERATED: "generated",
    OPAQUE: "not text",
    REFORMATTED: "only formatting or comments",
}


def with_commits(ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
    """The same decisions, each STALE one with the commits that made it so."""
    causes = Causes(ws, (file for each in decisions if each.stale for file in each.watched))
    return [
        each._replace(stale=each.stale._replace(commits=causes.stale_commits(each.watched)))
        if each.stale
        else each
        for each in decisions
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
        return list(diffs(measurer, decision.subjects, decision.watched, full=full))


def diffs(
    measurer: Measurer,
    subjects: Sequence[str],
    files: Sequence[WatchedFile],
    bases: Mapping[str, str | None] | None = None,
    *,
    full: bool = False,
) -> Iterator[FileDiff]:
    """Unless `full`, edits elsewhere are left out where there is anything more to the point."""
    measured = measurer.changes(subjects, files, bases)
    harmed = any(drift and any(drift.weight[:2]) for drift in measured.values())
    by_path = {file.path: file for file in sorted(files, key=lambda file: file.changed)}
    ranked = sorted(measured, key=lambda p: (measured[p] or FileDrift()).weight, reverse=True)
    for rank, path in enumerate(ranked):
        file, drift = by_path[path], measured[path]
        diff = FileDiff(path, file.origin, _NOTES.get(drift.kind, "") if drift else _UNREADABLE)
        if (
            drift
            and drift.kind != OPAQUE
            and (full or (drift.kind != GENERATED and rank < _MOST_FILES))
        ):
            base = file.accepted if bases is None else bases[path]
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
