"""Overruling a status: in this clone, or in a commit that travels with history."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, GitError
from neuro_decisions.git import checkout, config
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import PROPOSED, Decision
from neuro_decisions.model.rulings import INVALIDATE, RESTORE, Verdict
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS
from neuro_decisions.model.text import counted, printable, shorten, storable
from neuro_decisions.status.lookup import load_ungraded, resolve
from neuro_decisions.status.lost_areas import areas_mark
from neuro_decisions.status.moments import describe
from neuro_decisions.status.standing import UNREMARKED, Standing, standings
from neuro_decisions.store.local.status_db import writing
from neuro_decisions.trailers.message import LONGEST_VALUE, read_message


class GivenVerdicts(NamedTuple):
    overruled: dict[str, str | None]  # each decision's id, with what had retired it
    commit: str | None  # the one that was made to hold them

    @property
    def ids(self) -> list[str]:
        return list(self.overruled)


def _accepted(decision: Decision) -> tuple[tuple[str, str | None, str | None], ...]:
    if decision.path:
        return ((decision.path, areas_mark(decision.areas), None),) if decision.stale else ()
    return tuple((file.path, file.decided, file.current) for file in decision.watched)


def signature(repo: Worktree) -> tuple[str, str]:
    """Who writes to status.db, and when."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return printable(config.user_name(repo)), now


def _record(ws: Workspace, kind: str, reason: str, decisions: Sequence[Decision]) -> None:
    author, date = signature(ws.repo)
    remarked = standings(ws, [decision.id for decision in decisions])
    with writing(ws.repo.status_folder) as writer:
        for decision in decisions:
            seen = tuple(remarked.get(decision.id, UNREMARKED).events)
            accepted = _accepted(decision) if kind == RESTORE else ()
            writer.add_verdict(Verdict(decision.id, kind, reason, author, date, seen, accepted))


def _commit(ws: Workspace, kind: str, reason: str, decisions: Sequence[Decision]) -> None:
    if ws.repo.root is None:
        raise DecisionsError("a bare repository cannot commit; leave out --commit, or use a clone")
    verb, key = ("Retract", INVALIDATES) if kind == INVALIDATE else ("Reaffirm", REAFFIRMS)
    ids = [decision.id for decision in decisions]
    title = f"{verb} {f'decision {ids[0]}' if len(ids) == 1 else counted(len(ids), 'decision')}"
    # A backslash-n in a quotation would be read as a line break, and what follows as a trailer.
    quoted = [f"> {shorten(printable(d.rationale), 200)}".replace("\\", " ") for d in decisions]
    words = " ".join(reason.split())
    if len(read_message(f"{title}\n\n{key.title()}: {ids[0]} {words}").references) > 1:
        words = f"— {words}"  # it begins with a number or a hash, which is no further id
    trailers = [f"{key.title()}: {one} {words}".rstrip() for one in ids]
    message = "\n\n".join((title, "\n".join(quoted), "\n".join(trailers))) + "\n"
    read = read_message(message)
    if read.records or read.reverts or [r.target for r in read.references] != ids:
        raise DecisionsError("that reason would be read as a further id or trailer; reword it")
    try:
        checkout.commit_nothing(ws.repo, message)
    except GitError as error:
        raise DecisionsError(f"no commit was made, and no verdict: {error}") from None


def _give(
    ws: Workspace, kind: str, reason: str, decisions: Sequence[Decision], commit: bool
) -> str | None:
    reason = storable(reason).strip()
    if len(reason) > LONGEST_VALUE:
        raise DecisionsError(f"a reason may have at most {LONGEST_VALUE:,} characters")
    if decisions:
        (_commit if commit else _record)(ws, kind, reason, decisions)
    return ws.repo.located_again().head if decisions and commit else None


def invalidate(
    ws: Workspace, reference: str, reason: str, *, commit: bool = False
) -> GivenVerdicts:
    """Retracts a decision until it is restored."""
    decisions = load_ungraded(ws, [resolve(ws, reference)], ws.tree)
    if not reason.strip():
        raise DecisionsError("the reason is empty; say why the decision no longer holds")
    return GivenVerdicts({decisions[0].id: None}, _give(ws, INVALIDATE, reason, decisions, commit))


def _overruled(decision: str, standing: Standing) -> str | None:
    if standing.retired == PROPOSED:
        raise DecisionsError(
            f"{decision} is only PROPOSED; `neuro-decisions approve {decision}` puts it in force"
        )
    return describe(standing.ruling) if standing.ruling and standing.retired else None


def restore(
    ws: Workspace, references: Sequence[str], *, commit: bool = False, reason: str = ""
) -> GivenVerdicts:
    """Says that decisions hold for the code at HEAD: all of them, or none."""
    ids = list(dict.fromkeys(resolve(ws, reference) for reference in references))
    remarked = standings(ws, ids)
    overruled = {one: _overruled(one, remarked.get(one, UNREMARKED)) for one in ids}
    made = _give(ws, RESTORE, reason, load_ungraded(ws, ids, ws.tree), commit)
    return GivenVerdicts(overruled, made)
