"""The earlier decisions that a change touches, with the drift that this change alone causes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext

from neuro_decisions.drift.judge import Grade, severity
from neuro_decisions.drift.measurer import Holding, Measurer
from neuro_decisions.index.opening import as_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import (
    DIRECT,
    IN_FORCE,
    INCIDENTAL,
    Decision,
    Staleness,
    WatchedFile,
)
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.marks import CODE, split_marks, version_mark
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.model.statements import REAFFIRMS, VERDICT_TYPES
from neuro_decisions.recall.features import Signal
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.review.adr_touches import AdrTouches
from neuro_decisions.review.guard_breaks import broken_after, broken_by
from neuro_decisions.review.moved_into import likely_moved_into
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch, first_edited_line, outcome
from neuro_decisions.status.lookup import load_unguarded
from neuro_decisions.status.standing import standings
from neuro_decisions.store.index.records import decisions_named, with_guards
from neuro_decisions.trailers.message import read_message


def _verdicts(
    tip: Workspace, decisions: Mapping[str, Decision], pending: Pending
) -> dict[str, Ruling]:
    """The last thing that the change says of each decision. Stating one again reaffirms it."""
    inside = set(pending.commits)
    said = {d.id: Ruling(REAFFIRMS, d.commit) for d in decisions.values() if d.commit in inside}
    for decision, standing in standings(tip, decisions).items():
        if event := next((event for event in standing.events if event.commit in inside), None):
            said[decision] = event
    return said


def _drafted(tip: Workspace, message: str) -> dict[str, Ruling]:
    """The same, for a message that is in no commit yet."""
    draft = read_message(message)
    said = {record.id: Ruling(REAFFIRMS) for record in draft.records}
    for reference in draft.references:
        named = decisions_named(tip.index, bare_reference(reference.target))
        if reference.type in VERDICT_TYPES and len(named) == 1:
            text, marks = split_marks(CODE, reference.reason)
            said[named[0]] = Ruling(reference.type, text=text, marks=marks)
    return said


def _covers(draft: Ruling, touch: Touch) -> bool:
    """One that names the code it saw says nothing of any other."""
    changed = (f for f in touch.decision.watched if f.changed and f.path in touch.change.files)
    marks = draft.marks
    return not marks or all(version_mark(file.path, file.current) in marks for file in changed)


def _changed(file: WatchedFile, pending: Pending) -> WatchedFile:
    change = pending.changes.get(file.path)
    if change is None:
        return file
    # This clone may have restored the decision at the tip, which the range does not tell others.
    if pending.commits and file.accepted == change.new:
        file = file._replace(accepted=file.decided)
    return file._replace(path=change.renamed_to or file.path, current=change.new)


def _touch_of_code(
    measurer: Measurer, decision: Decision, moved: Sequence[Holding], pending: Pending
) -> Touch | None:
    """`moved` are the files that its code had moved to before the change."""
    files = [_changed(file, pending) for file in decision.watched]
    steps = zip((pending.changes.get(file.path) for file in decision.watched), files, strict=True)
    edited = [(step.old, after) for step, after in steps if step and step.old != step.new]
    bases = {after.path: old for old, after in edited if after.changed}
    paths = [after.path for _, after in edited]
    followed = []
    for holding in moved:
        change = pending.changes.get(holding.file.path)
        if change and change.old != change.new:
            path = change.renamed_to or change.path
            file = holding.file._replace(path=path, current=change.new)
            followed.append(holding._replace(file=file))
            paths.append(path)
            if file.changed or path in bases:
                bases[path] = change.old
    if not paths:
        return None
    found, line = Grade(INCIDENTAL, "this puts its code back as it was"), None
    if bases:
        found, _, changes, _ = measurer.grade(decision.subjects, files, bases, followed)
        if worst := next((change for change in changes if change.file.path in paths), None):
            paths.sort(key=lambda path: path != worst.file.path)
            line = first_edited_line(measurer, worst) if pending.exists(worst.file.path) else None
    paths = list(dict.fromkeys(paths))
    touched = Staleness(tuple(paths), found.drift, found.evidence, pending.commits_of(paths))
    return Touch(decision._replace(watched=tuple(files)), touched, line, unanswered=found.drift)


def _touches(
    base: Workspace, measurer: Measurer, pending: Pending, only: Collection[str] | None
) -> Iterator[Touch | None]:
    signals: dict[str, list[Signal]] = {}
    for signal in sorted(
        path_signals(base, pending.paths)[0], key=lambda h: (-h.level, h.decision)
    ):
        signals.setdefault(signal.decision, []).append(signal)
    likely = likely_moved_into(base, measurer, pending.changes.values())
    adrs = AdrTouches(base, measurer, pending)
    ids = dict.fromkeys([*signals, *sorted(likely), *adrs.ids])
    with Measurer(base) as past:
        decisions = load_unguarded(base, [one for one in ids if only is None or one in only])
        for done, decision in enumerate(decisions):
            base.progress("Grading drift", done, len(decisions))
            if decision.status not in IN_FORCE:
                continue
            if decision.watched or not decision.path:
                subjects, files = decision.subjects, decision.watched
                moved = past.moved(subjects, files) if decision.id in likely else ()
                if touch := _touch_of_code(measurer, decision, moved, pending):
                    yield touch
                    continue
            if decision.path:
                yield adrs.of(decision, signals.get(decision.id, ()))


def _since_reaffirmed(
    measurer: Measurer, touch: Touch, at_tip: Decision, pending: Pending
) -> str | None:
    """The drift that a `Reaffirms:` in the range does not cover, as it came later."""
    landed = {file.origin: file for file in touch.decision.watched}
    files, bases = [], {}
    for file in at_tip.watched:
        if (then := landed.get(file.origin)) and then.path in touch.change.files:
            file = file._replace(path=then.path, current=then.current)
            if file.changed:
                same = file.accepted == then.accepted
                bases[file.path] = pending.old_blob(file.path) if same else file.accepted
        files.append(file)
    return measurer.grade(at_tip.subjects, files, bases).grade.drift if bases else None


def _as_touch(decision: Decision, pending: Pending) -> Touch:
    """Of one whose `stale` holds its broken guards."""
    assert decision.stale
    change = decision.stale._replace(commits=pending.commits_of(decision.stale.files))
    return Touch(decision, change, change.broken[0].line, unanswered=DIRECT)


def _with_broken_guards(
    tip: Workspace, touches: Sequence[Touch], pending: Pending, message: str
) -> list[Touch]:
    """A broken guard is the worst that can be said of a decision, so it is what is said."""
    restated = {record.id: record.guards for record in read_message(message).records}
    found = {touch.decision.id: touch for touch in touches}
    broken = broken_by(tip, pending, restated, retired=True)
    answered = _verdicts(tip, {one.id: one for one in broken}, pending)
    for decision in broken:
        if decision.status in IN_FORCE or decision.id in answered:
            touch = _as_touch(decision, pending)
            if other := found.get(decision.id):
                files = tuple(dict.fromkeys(touch.change.files + other.change.files))
                change = touch.change._replace(files=files, commits=pending.commits_of(files))
                touch = touch._replace(decision=other.decision, change=change)
            found[decision.id] = touch
    return list(found.values())


def check(
    ws: Workspace,
    pending: Pending,
    message: str = "",
    description: str = "",
    only: Collection[str] | None = None,
) -> list[Touch]:
    """The worst first.

    `message` is that of the commit which will hold what is uncommitted, and `description` is the
    pull request's. Their verdicts are on the whole change. With `only`, no other decision's drift
    is graded, though its guards are checked.
    """
    if pending.base is None:
        return []
    with Measurer(
        ws,
        ws.deadline if ws.repo.offline else None,
        uncommitted=pending.contents,
        pending=[*pending.changes.values()],
    ) as measurer:
        touches: list[Touch] = []
        if pending.changes:
            with as_of(ws, pending.base) as base:
                touches += filter(None, _touches(base, measurer, pending, only))
        if not touches and pending.tip == ws.repo.head and not with_guards(ws.index):
            return []
        with as_of(ws, pending.tip) as tip:
            touches = _with_broken_guards(tip, touches, pending, message)
            ids = [touch.decision.id for touch in touches]
            later = {decision.id: decision for decision in load_unguarded(tip, ids)}
            verdicts = _verdicts(tip, later, pending)
            drafts = _drafted(tip, f"title\n\n{description}") | _drafted(tip, message)
        for at, touch in enumerate(touches):
            at_tip = later[touch.decision.id]
            draft = drafts.get(at_tip.id)
            if verdict := draft if draft and _covers(draft, touch) else verdicts.get(at_tip.id):
                left = None
                if verdict.kind == REAFFIRMS and touch.change.broken:
                    left = DIRECT
                elif verdict.kind == REAFFIRMS and verdict.commit:
                    left = _since_reaffirmed(measurer, touch, at_tip, pending)
                touch = touch._replace(verdict=verdict, unanswered=left)
            touches[at] = outcome(touch, at_tip.links, ws.settings.stale_when)
    return sorted(
        touches, key=lambda t: (bool(t.change.broken), severity(t.change.drift)), reverse=True
    )


def check_guards(ws: Workspace, pending: Pending) -> tuple[list[Touch], int]:
    """The decisions with a guard that is broken anywhere after the change, and how many guards."""
    with as_of(ws, pending.tip) if pending.tip else nullcontext(ws) as tip:
        broken, count = broken_after(tip, pending)
    return [_as_touch(decision, pending) for decision in broken], count
