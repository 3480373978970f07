"""Putting verdicts on record: in status.db, or in a commit."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, GitError
from neuro_decisions.git import checkout, config, refs
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.rulings import Ruling, Verdict
from neuro_decisions.model.text import printable
from neuro_decisions.store.local.status_db import writing


class Committed(NamedTuple):
    commit: str | None = None
    warnings: tuple[str, ...] = ()


def signature(repo: Worktree) -> tuple[str, str]:
    """Who writes to status.db, and when."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return printable(config.user_name(repo)), now


def note(decision: str, kind: str, about: str | None, seen: Iterable[Ruling] = ()) -> Verdict:
    """That a verdict was undone or shared."""
    return Verdict(decision, kind, "", "", "", tuple(seen), (), about=about)


def store(ws: Workspace, verdicts: Sequence[Verdict]) -> None:
    """Signs them, and adds them to status.db."""
    if verdicts:
        author, date = signature(ws.repo)
        with writing(ws.repo.status_folder) as writer:
            for verdict in verdicts:
                writer.add_verdict(verdict._replace(author=author, date=date))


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
    detached = (
        f"HEAD is detached, so commit {made[:7]} is on no branch; "
        f"`git cherry-pick --allow-empty {made[:7]}` brings it to one"
    )
    return Committed(made, () if refs.branch(repo) else (detached,))
