"""Every decision at one moment, with what the uncommitted edits do to them."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from neuro_decisions.errors import NotARepository
from neuro_decisions.facade import Facade
from neuro_decisions.git import refs
from neuro_decisions.git.worktree import Worktree, locate
from neuro_decisions.index.adr_files.stamps import stamp
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.review.touch import Touch
from neuro_decisions.status import lookup
from neuro_decisions.store.local import status_db
from neuro_decisions.store.local.file_format import FILE_NAME


class View(NamedTuple):
    repo: Worktree
    branch: str | None
    basis: object  # equal in two views when nothing that a status rests on has changed
    decisions: Mapping[str, Decision]  # the newest first
    edits: Mapping[str, Touch]  # those that a commit of the working tree would drift; worst first
    warnings: tuple[str, ...]
    mended: frozenset[str] = frozenset()  # broken at HEAD, and whole in the working tree


def _as_it_is_now(repo: Worktree) -> Worktree:
    """With its present HEAD and config. The folder that we started in may be gone by now."""
    if not os.path.isdir(repo.git_dir) or not os.path.isdir(repo.root or repo.git_dir):
        raise NotARepository(f"the repository at {repo.root or repo.git_dir} is gone")
    found = locate(repo.git_dir)
    return repo._replace(head=found.head, config=found.config)


def following(repo: Worktree) -> Facade:
    return Facade(lambda: _as_it_is_now(repo))


def basis_of(ws: Workspace) -> object:
    return (
        dict(ws.meta),
        ws.settings,
        stamp(os.path.join(ws.repo.status_folder, FILE_NAME)),
    )


def view_of(ws: Workspace, earlier: View | None = None, *, hurried: bool = False) -> View:
    """With no edits. Drift is graded only where a status rests on it, and then not if `hurried`."""
    basis = basis_of(ws)
    if earlier and earlier.basis == basis:
        decisions = earlier.decisions
    else:
        # Read after the stamp, or a verdict given just before it would never be looked for.
        ws = ws._replace(verdicts=status_db.Verdicts(ws.repo.status_folder, ws.wait))
        # Under `decisions.staleWhen`, one that has no grade yet is STALE until it gets one.
        listed = lookup.everything(ws.within(0) if hurried else ws)
        decisions = {decision.id: decision for decision in listed}
    branch = refs.branch(ws.repo)
    warnings = (*ws.complaints, *ws.verdicts.losses(), *ws.unread_files())
    return View(ws.repo, branch, basis, decisions, {}, warnings)
