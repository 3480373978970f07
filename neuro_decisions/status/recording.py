"""Putting verdicts on record: in status.db, or in a commit."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, GitError
from neuro_decisions.git import checkout, config, refs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.deeds import did
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.rulings import RENAME, Ruling, Verdict
from neuro_decisions.model.text import printable
from neuro_decisions.status.file_ids import outgrown, uncommitted_renames
from neuro_decisions.store.index.records import file_decisions
from neuro_decisions.store.local.status_db import writing
from neuro_decisions.trailers.verdict_message import Said, verdict_message


class Committed(NamedTuple):
    commit: str | None = None
    warnings: tuple[str, ...] = ()


def signature(repo: Worktree) -> tuple[str, str]:
    """Who writes to status.db, and when."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return printable(config.user_name(repo)), now


def note(decision: str, kind: str, about: str | None, seen: Iterable[Ruling] = ()) -> Verdict:
    """That a verdict was undone or shared, or that its decision had another id."""
    return Verdict(decision, kind, "", "", "", tuple(seen), (), about=about)


def _rename_notes(ws: Workspace, ids: set[str]) -> list[Verdict]:
    """With these, what is said of a file holds on the branches where it has an earlier name."""
    if ids.isdisjoint(file_decisions(ws.index)):
        return []
    unnoted = outgrown(ws).items() - ws.verdicts.renames()
    return [note(old, RENAME, new) for old, new in sorted(unnoted) if new in ids]


def store(ws: Workspace, verdicts: Sequence[Verdict]) -> None:
    """Signs them, and adds them to status.db."""
    if verdicts:
        author, date = signature(ws.repo)
        renames = _rename_notes(ws, {verdict.decision for verdict in verdicts})
        with writing(ws.repo.status_folder) as writer:
            for verdict in (*renames, *verdicts):
                writer.add_verdict(verdict._replace(author=author, date=date))


def commit_trailers(ws: Workspace, said: Said) -> Committed:
    """They name a file as HEAD has it, since its rename may never be committed."""
    at_head = uncommitted_renames(ws, {decision.path for decision, _ in said if decision.path})
    named = [
        (one._replace(id=decision_id(at_head[one.path])) if one.path in at_head else one, event)
        for one, event in said
    ]
    return make_commit(ws.repo, verdict_message(named))


def refuse_unless_free(repo: Worktree) -> None:
    """A commit now must not end some other operation, or use up its prepared message."""
    if repo.root is None:
        raise DecisionsError("a bare repository cannot commit; leave out --commit, or use a clone")
    if operation := checkout.unfinished(repo):
        raise DecisionsError(
            f"no commit was made, and no verdict: a {operation} is waiting for its own commit.\n"
            "Finish it or abort it first, or leave out --commit and `share` the verdict afterwards."
        )


def make_commit(repo: Worktree, message: str, paths: Sequence[str] = ()) -> Committed:
    """Of these files, or an empty one."""
    refuse_unless_free(repo)
    try:
        checkout.commit_only(repo, message, paths)
    except GitError as error:
        raise DecisionsError(f"no commit was made, and no verdict: {error}") from None
    made = str(repo.located_again().head)
    did(f"made commit {made[:7]}")
    if refs.branch(repo):
        return Committed(made)
    way_out = (
        " until the rebase is finished"
        if checkout.is_rebasing(repo)
        else f"; `git cherry-pick --allow-empty {made[:7]}` brings it to one"
    )
    return Committed(made, (f"HEAD is detached, so commit {made[:7]} is on no branch{way_out}",))
