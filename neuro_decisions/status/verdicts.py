"""Overruling a status: in this clone, or in a commit that travels with history."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import PROPOSED, Decision
from neuro_decisions.model.marks import AS_DECIDED, version_mark
from neuro_decisions.model.rulings import INVALIDATE, RESTORE, SHARE, Accepted, Ruling, Verdict
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS
from neuro_decisions.model.text import storable
from neuro_decisions.status.lookup import load_ungraded, resolve
from neuro_decisions.status.lost_areas import are_gone, areas_mark
from neuro_decisions.status.lost_subjects import gone, stated_subjects_of, subject_mark
from neuro_decisions.status.moments import describe
from neuro_decisions.status.recording import Committed, commit_trailers, note, store
from neuro_decisions.status.sightings import stamped
from neuro_decisions.status.standing import UNREMARKED, Standing, standings
from neuro_decisions.trailers.message import LONGEST_VALUE
from neuro_decisions.trailers.verdict_message import Said


class Judgement(NamedTuple):
    reference: str
    kind: str  # INVALIDATE or RESTORE
    reason: str = ""


class GivenVerdicts(NamedTuple):
    overruled: dict[str, str | None]  # each decision's id, with what had retired it
    commit: str | None  # the one that was made to hold them
    warnings: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        return list(self.overruled)


def checked_reason(kind: str, reason: str) -> str:
    if kind not in (INVALIDATE, RESTORE):
        raise DecisionsError(f"a verdict is '{INVALIDATE}' or '{RESTORE}'")
    reason = storable(reason).strip()
    if len(reason) > LONGEST_VALUE:
        raise DecisionsError(f"a reason may have at most {LONGEST_VALUE:,} characters")
    if kind == INVALIDATE and not reason:
        raise DecisionsError("the reason is empty; say why the decision no longer holds")
    return reason


def _accepted(ws: Workspace, decision: Decision) -> Accepted:
    if decision.watched or not (path := decision.path):
        return tuple((file.path, file.decided, file.current) for file in decision.watched)
    lost = [areas_mark(decision.areas)] if are_gone(ws, decision.areas) else []
    lost += map(subject_mark, gone(ws, path, stated_subjects_of(ws, decision), {}))
    return tuple((path, mark, None) for mark in lost)


def as_trailer(ws: Workspace, decision: Decision, verdict: Verdict) -> Ruling:
    """What a commit has to say to give this verdict."""
    words = " ".join(verdict.reason.split())
    if verdict.kind == INVALIDATE:
        return Ruling(INVALIDATES, text=words)
    marks = [
        version_mark(str(decided) if path == decision.path else path, blob)
        for path, decided, blob in verdict.accepted
        if blob != decided
    ]
    # It also overrules what decision files say, for as long as they are as it found them.
    files = {event.path: ws.tree.blob(event.path) for event in verdict.seen if event.path}
    marks += [version_mark(path, blob) for path, blob in files.items() if blob]
    return Ruling(REAFFIRMS, text=words, marks=" ".join(dict.fromkeys(marks)) or AS_DECIDED)


def commit_verdicts(ws: Workspace, said: Said, remarked: Mapping[str, Standing]) -> Committed:
    """A trailer that repeats the last local verdict shares it, and the two are undone together."""
    made = commit_trailers(ws, said)
    shared = [
        (decision.id, own[-1].uid, event._replace(commit=made.commit))
        for decision, event in said
        if (own := remarked.get(decision.id, UNREMARKED).verdicts)
        and as_trailer(ws, decision, own[-1]) == event
    ]
    events = stamped(ws, [event for _, _, event in shared])
    notes = [note(one, SHARE, uid, [e]) for (one, uid, _), e in zip(shared, events, strict=True)]
    try:
        store(ws, notes)
    except DecisionsError as error:
        return made._replace(warnings=(*made.warnings, f"the commit was made, but {error}"))
    return made


def _retired_by(standing: Standing) -> str | None:
    return describe(standing.ruling) if standing.ruling and standing.retired else None


def would_overrule(ws: Workspace, ids: Collection[str]) -> dict[str, str]:
    """For those that are retired, what a `restore` would set aside."""
    return {one: what for one, said in standings(ws, ids).items() if (what := _retired_by(said))}


def give(ws: Workspace, judgements: Sequence[Judgement], *, commit: bool = False) -> GivenVerdicts:
    """All of them, or none."""
    asked = {resolve(ws, judgement.reference): judgement for judgement in judgements}
    remarked = standings(ws, asked)
    overruled: dict[str, str | None] = {}
    given, warnings = [], []
    for decision in load_ungraded(ws, list(asked), ws.tree):
        one, (_, kind, reason) = decision.id, asked[decision.id]
        standing = remarked.get(one, UNREMARKED)
        if kind == RESTORE and standing.retired == PROPOSED:
            raise DecisionsError(
                f"{one} is only PROPOSED; `neuro-decisions approve {one}` puts it in force"
            )
        overruled[one] = _retired_by(standing) if kind == RESTORE else None
        if kind == RESTORE and decision.stale and decision.stale.broken:
            warnings.append(f"{one} stays STALE until it is mended: {decision.stale.evidence}")
        accepted = _accepted(ws, decision) if kind == RESTORE else ()
        seen = stamped(ws, standing.events)
        verdict = Verdict(one, kind, checked_reason(kind, reason), "", "", seen, accepted)
        given.append((decision, verdict))
    if commit and given:
        said = [(decision, as_trailer(ws, decision, verdict)) for decision, verdict in given]
        made = commit_verdicts(ws, said, remarked)
        return GivenVerdicts(overruled, made.commit, (*made.warnings, *warnings))
    store(ws, [verdict for _, verdict in given])
    return GivenVerdicts(overruled, None, tuple(warnings))


def invalidate(
    ws: Workspace, references: str | Sequence[str], reason: str, *, commit: bool = False
) -> GivenVerdicts:
    """Retracts one decision, or several, until each is restored."""
    named = [references] if isinstance(references, str) else references
    return give(ws, [Judgement(one, INVALIDATE, reason) for one in named], commit=commit)


def restore(
    ws: Workspace, references: Sequence[str], *, commit: bool = False, reason: str = ""
) -> GivenVerdicts:
    """Says that decisions hold for the code at HEAD."""
    return give(ws, [Judgement(one, RESTORE, reason) for one in references], commit=commit)
