"""Taking back a verdict, so that its decision is what it would have been without it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.marks import taking_back, wording
from neuro_decisions.model.rulings import REVERTED, SHARE, UNDO, Ruling, Verdict
from neuro_decisions.status.lookup import load_ungraded, resolve_all
from neuro_decisions.status.moments import describe
from neuro_decisions.status.recording import Committed, commit_trailers, note, store
from neuro_decisions.status.sharing import undone_here
from neuro_decisions.status.sightings import arrivals, stamped
from neuro_decisions.status.standing import UNREMARKED, Standing, standings


class LastVerdict(NamedTuple):
    event: Ruling
    token: str  # tells it from every other verdict

    @property
    def commit(self) -> str | None:
        """None for one of this clone's own."""
        return self.event.commit

    @property
    def text(self) -> str:
        return describe(self.event)


class Undone(NamedTuple):
    undone: dict[str, str]  # each decision's id, with what had been said of it
    commit: str | None = None
    warnings: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        return list(self.undone)


def _last(decision: str, standing: Standing) -> LastVerdict | None:
    if trailer := next((event for event in standing.arrived if event.is_trailer), None):
        return LastVerdict(trailer, f"{decision}-{trailer.commit}-{wording(trailer)}")
    if not standing.verdicts:
        return None
    own = standing.verdicts[-1]
    return LastVerdict(Ruling(own.kind, text=own.reason), own.uid)


def last_verdicts(ws: Workspace, ids: Collection[str]) -> dict[str, LastVerdict]:
    """What `undo` would take back, for those that have a verdict."""
    return {one: last for one, said in standings(ws, ids).items() if (last := _last(one, said))}


def _nothing_to_undo(decision: str, standing: Standing) -> DecisionsError:
    cause = ""
    if (event := standing.ruling) and standing.retired:
        way_out = "revert that commit" if event.kind == REVERTED else "edit that file"
        cause = f". It is {describe(event)}: {way_out}, or `restore` it"
    return DecisionsError(f"{decision} has no verdict to undo{cause}")


def _awaiting_a_commit(standing: Standing) -> list[Ruling]:
    """If the last thing done was to undo a trailer in this clone alone, what others still see."""
    waiting = undone_here(standing)
    is_last = waiting and standing.stored[-1].kind == UNDO and standing.for_others[0] in waiting
    return waiting if is_last else []


def _trailers_and_notes(
    ws: Workspace, decision: str, standing: Standing, last: LastVerdict, commit: bool
) -> tuple[list[Ruling], list[Verdict]]:
    if last.commit is None:
        return [], [note(decision, UNDO, last.token)]
    seen = stamped(ws, [last.event])
    others = arrivals(ws, standing.events, seen)
    copies = [event for event in standing.events if event not in others]
    notes = [
        note(decision, UNDO, shared.about)
        for shared in standing.stored
        if shared.kind == SHARE and arrivals(ws, copies, shared.seen) != copies
    ]
    return (copies, notes) if commit else ([], [*notes, note(decision, UNDO, None, seen)])


def undo(
    ws: Workspace,
    references: Sequence[str],
    *,
    commit: bool = False,
    tokens: Collection[str] | None = None,
) -> Undone:
    """The last verdict on each, or none. With `tokens`, it has to be one of those.

    Only a verdict that was committed needs a commit to take it back.
    """
    ids = resolve_all(ws, references)
    remarked = standings(ws, ids)
    undone, said, notes, warnings = {}, [], [], []
    for decision in load_ungraded(ws, ids, ws.tree):
        one, standing = decision.id, remarked.get(decision.id, UNREMARKED)
        last = _last(one, standing)
        if tokens is not None and not (last and last.token in tokens):
            raise DecisionsError(f"that verdict on {one} is no longer the last; nothing was undone")
        if commit and tokens is None and (trailers := _awaiting_a_commit(standing)):
            undone[one] = describe(trailers[0])
        elif last is None:
            raise _nothing_to_undo(one, standing)
        else:
            trailers, own = _trailers_and_notes(ws, one, standing, last, commit)
            undone[one] = last.text
            notes += own
            if last.commit and not commit:
                warnings.append(
                    f"the verdict of commit {last.commit[:7]} still holds in other clones; "
                    f"`neuro-decisions share {one}` takes it back there too"
                )
        said += [(decision, taking_back(event)) for event in trailers]
    made = commit_trailers(ws, said) if said else Committed()
    try:
        store(ws, notes)
    except DecisionsError as error:
        if not made.commit:
            raise
        warnings.append(f"the commit was made, but this clone's own verdicts still stand: {error}")
    return Undone(undone, made.commit, (*warnings, *made.warnings))
