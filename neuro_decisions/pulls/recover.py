"""`pr recover`: giving back the decisions and verdicts that merging lost."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.forges.forge import Forge
from neuro_decisions.git import checkout, diffs, refs, trees
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.marks import AS_DECIDED, CODE, version_mark
from neuro_decisions.model.statements import REAFFIRMS, Record, Reference
from neuro_decisions.pulls.recover_choice import lost_findings, names_of
from neuro_decisions.pulls.recover_findings import Salvage, as_event
from neuro_decisions.pulls.recover_message import can_be_written, messages
from neuro_decisions.pulls.recover_requests import merged_requests
from neuro_decisions.status.lookup import load_ungraded
from neuro_decisions.status.recording import Committed, make_commit
from neuro_decisions.store.index.records import decisions_named


class Recovery(NamedTuple):
    requests: int  # how many were looked at
    found: list[Salvage]
    left_out: list[Salvage]
    commit: str | None  # the last that was made


def _watched(ws: Workspace, name: str, found: Sequence[Salvage]) -> set[str]:
    """Every path that the files of a decision have had, be it in history or about to be."""
    known = load_ungraded(ws, decisions_named(ws.index, name), ws.tree)
    origins = {file.origin for decision in known for file in decision.watched}
    coming = {
        (commit, next(iter(ws.graph[commit].parents), None))
        for one in found
        if isinstance(one.said, Record) and name in names_of(one.said)
        for commit in one.anchors
    }
    for changes in diffs.commit_changes(ws.repo, list(coming)).values():
        origins.update(change.path for change in changes)
    return {path for origin in origins for path in ws.tree.trail(origin)}


def _pinned(ws: Workspace, forge: Forge, one: Salvage, found: Sequence[Salvage]) -> Salvage:
    """A `Reaffirms:` names the code that it saw, as the squash may hold later changes too."""
    said, pull = one.said, one.request.pull
    if not isinstance(said, Reference) or said.type != REAFFIRMS or as_event(said, "").marks:
        return one
    seen = one.source.hash if one.source else pull.head
    if said.decided_in and one.anchors[0].startswith(said.decided_in[0]):
        seen = one.anchors[0]
    marks = []
    if paths := sorted(_watched(ws, bare_reference(said.target), found)):
        if refs.fetched(ws.repo, seen, forge.head_ref(pull.number)):
            blobs = trees.tree_files(ws.repo, seen, paths)
            marks = [version_mark(path, blobs.get(path)) for path in paths]
        else:
            ws.warn(
                f"origin did not give commit {seen[:7]} of {one.request.name}, so its "
                f"'Reaffirms: {said.target}' vouches for no change to the code"
            )
    reason = f"{said.reason} [{CODE}: {' '.join(dict.fromkeys(marks)) or AS_DECIDED}]"
    return one._replace(said=said._replace(reason=reason.lstrip()))


def _refuse_unless_able(ws: Workspace, commit: bool) -> None:
    if ws.shallow:
        raise DecisionsError(
            "a shallow clone cannot tell what history lacks; run `git fetch --unshallow` first"
        )
    if commit and ws.repo.root is None:
        raise DecisionsError("a bare repository cannot commit; leave out --commit, or use a clone")
    if commit and (operation := checkout.unfinished(ws.repo)):
        raise DecisionsError(
            f"no commit was made: a {operation} is waiting for its own. Finish it or abort it first"
        )


def recover(ws: Workspace, forge: Forge, since: datetime | None, *, commit: bool) -> Recovery:
    """Nothing is written until the forge has answered every question."""
    _refuse_unless_able(ws, commit)
    requests = merged_requests(ws, forge, since)
    lost = [
        one
        if one.left_out or can_be_written(one)
        else one._replace(left_out="it does not fit a commit message")
        for one in lost_findings(ws, requests)
    ]
    found = [one for one in lost if not one.left_out]
    made = Committed()
    if commit and found:
        pinned = [_pinned(ws, forge, one, found) for one in found]
        if ws.repo.located_again().head != ws.repo.head:
            raise DecisionsError("no commit was made, as HEAD has moved meanwhile; run this again")
        for message in messages(pinned):
            made = make_commit(ws.repo, message)
    for warning in made.warnings:
        ws.warn(warning)
    return Recovery(len(requests), found, [one for one in lost if one.left_out], made.commit)
