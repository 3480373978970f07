"""Verdicts that wait for a person. A suggestion changes no status."""

import hashlib
import json
import uuid
from collections.abc import Collection, Iterable, Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.marks import wording
from neuro_decisions.model.rulings import RESTORE
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import printable, shorten, storable
from neuro_decisions.status.file_ids import todays_ids
from neuro_decisions.status.lookup import load_ungraded, resolve, resolve_all
from neuro_decisions.status.recording import signature
from neuro_decisions.status.standing import UNREMARKED, Standing, standings
from neuro_decisions.status.verdicts import GivenVerdicts, Judgement, checked_reason, give
from neuro_decisions.store.local.rows import read_suggestions
from neuro_decisions.store.local.status_db import reading, writing

_LONGEST_NAME = 200


def _basis(decision: Decision, standing: Standing) -> str:
    """It holds no commit and no path, so a rebase or a move that changes nothing keeps it."""
    judged = [
        decision.status,
        [decision.rationale, decision.areas] if decision.path else None,
        sorted(f"{file.accepted} {file.current}" for file in decision.watched),
        [wording(event) for event in standing.events],
        [verdict.uid for verdict in standing.verdicts],
    ]
    return hashlib.sha256(json.dumps(judged).encode()).hexdigest()[:16]


def bases(ws: Workspace, ids: Iterable[str]) -> dict[str, str]:
    """For each decision, a checksum of its status, its code and its verdicts."""
    listed = list(ids)
    remarked = standings(ws, listed)
    return {
        decision.id: _basis(decision, remarked.get(decision.id, UNREMARKED))
        for decision in load_ungraded(ws, listed, ws.tree)
    }


def _standing(ws: Workspace, ids: Collection[str] | None) -> dict[str, list[Suggestion]]:
    """More than one stands only where an import has brought another clone's."""
    with reading(ws.repo.status_folder, ws.wait) as db:
        rows = read_suggestions(db) if db else {}
    stored: dict[str, list[Suggestion]] = {}
    for then, now in todays_ids(ws, rows).items():
        stored.setdefault(now, []).extend(one._replace(decision=now) for one in rows[then])
    return {
        one: kept
        for one, basis in bases(ws, (one for one in stored if ids is None or one in ids)).items()
        if (kept := [s for s in stored[one] if s.basis == basis and not s.dismissed])
    }


def suggested(ws: Workspace, ids: Collection[str] | None = None) -> dict[str, Suggestion]:
    """The suggestion for each decision that is still as it was judged."""
    return {one: made[-1] for one, made in _standing(ws, ids).items()}


def suggest(
    ws: Workspace,
    reference: str,
    kind: str,
    reason: str,
    *,
    author: str = "",
    seen: str | None = None,
) -> Suggestion:
    """Takes the place of any earlier one. `seen` is what `bases` gave with the evidence."""
    (decision,) = load_ungraded(ws, [resolve(ws, reference)], ws.tree)
    one, reason = decision.id, checked_reason(kind, reason)
    if not reason:
        raise DecisionsError("the reason is empty; say what shows that the decision still holds")
    if decision.status not in IN_FORCE or (kind == RESTORE and not decision.stale):
        raise DecisionsError(f"{one} is {decision.status} already, so there is nothing to suggest")
    basis = bases(ws, [one])[one]
    if seen not in (None, basis):
        raise DecisionsError(f"{one} or its code has changed since it was read; look at it again")
    user, date = signature(ws.repo)
    name = shorten(printable(storable(author).strip()), _LONGEST_NAME) or user
    made = Suggestion(uuid.uuid4().hex, one, kind, reason, name, date, basis)
    replaced = [old._replace(dismissed=True) for old in _standing(ws, [one]).get(one, [])]
    with writing(ws.repo.status_folder) as writer:
        writer.put_suggestions([*replaced, made])
    return made


def _each_has_one(ws: Workspace, references: Sequence[str]) -> list[list[Suggestion]]:
    ids = resolve_all(ws, references)
    found = _standing(ws, set(ids))
    for one in ids:
        if one not in found:
            raise DecisionsError(f"no verdict is suggested for {one} as it is now")
    return [found[one] for one in ids]


def accept(
    ws: Workspace,
    references: Sequence[str],
    *,
    commit: bool = False,
    uids: Collection[str] | None = None,
) -> GivenVerdicts:
    """Gives the suggested verdicts, all or none. With `uids`, they have to be those."""
    chosen = [made[-1] for made in _each_has_one(ws, references)]
    for one in chosen:
        if uids is not None and one.uid not in uids:
            raise DecisionsError(f"another verdict is now suggested for {one.decision}; read it")
    return give(ws, [Judgement(s.decision, s.kind, s.reason) for s in chosen], commit=commit)


def dismiss(ws: Workspace, references: Sequence[str]) -> list[str]:
    """Drops the suggestions for these decisions, and gives no verdict."""
    found = _each_has_one(ws, references)
    if found:
        with writing(ws.repo.status_folder) as writer:
            writer.put_suggestions(one._replace(dismissed=True) for made in found for one in made)
    return [made[0].decision for made in found]
