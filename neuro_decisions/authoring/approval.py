"""Putting proposals in force, and taking that back. Both change the decision's file."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.authoring.decision_files import (
    Written,
    edited,
    file_of,
    holding_files,
    read_file,
)
from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import PROPOSED, Decision
from neuro_decisions.model.deeds import did
from neuro_decisions.status import undo as verdicts
from neuro_decisions.status.file_ids import todays_ids, uncommitted_renames
from neuro_decisions.status.lookup import load, resolve_all
from neuro_decisions.status.recording import Committed, make_commit, refuse_unless_free
from neuro_decisions.store.local.rows import Approval, read_approvals
from neuro_decisions.store.local.status_db import reading, writing
from neuro_decisions.trailers.verdict_message import heading
from neuro_decisions.userfiles import put_back, replace_contents

Rewrites = list[tuple[Decision, bytes, bytes]]  # each file, before and after


class Approved(NamedTuple):
    written: list[Written]
    commit: str | None = None
    warnings: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        return [file.id for file in self.written]


def _rewrite(ws: Workspace, root: Path, rewrites: Rewrites, verb: str, commit: bool) -> Approved:
    """Every file and the commit, or nothing."""
    written = [Written(decision.id, str(decision.path)) for decision, _, _ in rewrites]
    made = Committed()
    if commit:
        refuse_unless_free(ws.repo)
    paths = [file.path for file in written]
    replace_contents({root / str(decision.path): after for decision, _, after in rewrites})
    try:
        if commit and written:
            message = heading(verb, [decision for decision, _, _ in rewrites])
            made = make_commit(ws.repo, message, [*paths, *uncommitted_renames(ws, paths).values()])
    except BaseException:
        for decision, before, _ in rewrites:
            with contextlib.suppress(OSError):
                put_back(root / str(decision.path), before)
                paths.remove(str(decision.path))
        raise
    finally:
        for path in paths:
            did(f"changed the status in {path}")
    return Approved(written, *made)


def approve(
    ws: Workspace, references: Sequence[str], by: Sequence[str] = (), *, commit: bool = False
) -> Approved:
    changes = {"status": "accepted", **({"approved_by": by} if by else {})}
    files = [file_of(ws, one) for one in resolve_all(ws, references)]
    rewrites = []
    with holding_files(ws) as root:
        for decision, path in files:
            if decision.status != PROPOSED:
                raise DecisionsError(
                    f"{decision.id} is {decision.status}, and only a PROPOSED decision can be "
                    "approved; `query --status PROPOSED` lists them"
                )
            before = read_file(ws, root, path)
            rewrites.append((decision, before, edited(ws, decision, before, changes)))
        approved = _rewrite(ws, root, rewrites, "Approve", commit)
    try:
        with writing(ws.repo.status_folder) as writer:
            for decision, before, after in rewrites:
                writer.put_approval(decision.id, before, after)
    except (OSError, StoreError) as error:  # a sandbox may open the working tree and shut .git
        warning = f"it is approved, but only `edit --status proposed` can take that back: {error}"
        return approved._replace(warnings=(*approved.warnings, warning))
    return approved


def _approvals(ws: Workspace) -> dict[str, Approval]:
    """By today's ids. One that was given since a rename takes the place of one from before."""
    with reading(ws.repo.status_folder, ws.wait) as db:
        stored = read_approvals(db) if db else {}
    return {now: stored[then] for then, now in todays_ids(ws, stored).items()} | stored


def withdraw(ws: Workspace, references: Sequence[str], *, commit: bool = False) -> Approved:
    """Puts back the files that `approve` changed in this clone."""
    files = [file_of(ws, one) for one in resolve_all(ws, references)]
    approvals, rewrites = _approvals(ws), []
    with holding_files(ws) as root:
        for decision, path in files:
            now = read_file(ws, root, path)
            proposed, approved = approvals.get(decision.id, (None, None))
            if proposed is None or now == proposed:
                raise DecisionsError(f"{decision.id} has no verdict or approval to undo")
            if now != approved:
                raise DecisionsError(
                    f"{path} has changed since it was approved; "
                    f"run: neuro-decisions edit {decision.id} --status proposed"
                )
            rewrites.append((decision, now, proposed))
        return _rewrite(ws, root, rewrites, "Undo the approval of", commit)


def undo(ws: Workspace, references: Sequence[str], *, commit: bool = False) -> verdicts.Undone:
    """The last verdict on each; or its approval, where nothing has been said of it since."""
    ids = resolve_all(ws, references)
    judged = verdicts.last_verdicts(ws, ids)
    files = [d for d in load(ws, ids) if d.path and d.id not in judged]
    approvals = _approvals(ws) if files else {}
    approved = [d for d in files if d.id in approvals]
    if not approved:
        return verdicts.undo(ws, ids, commit=commit)
    if len(approved) < len(ids):
        raise DecisionsError(f"the approval of {approved[0].id} has to be undone on its own")
    _, made, warnings = withdraw(ws, ids, commit=commit)
    return verdicts.Undone({d.id: f"approved in {d.path}" for d in approved}, made, warnings)
