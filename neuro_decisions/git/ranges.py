"""The commits that a person names by a range."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import history, refs
from neuro_decisions.git.worktree import Worktree


class CommitRange(NamedTuple):
    base: str | None  # None when the range reaches back to the first commit
    tip: str
    commits: list[str]  # the newest first


def resolve(repository: Worktree, spelling: str) -> CommitRange:
    """`A..B` and `A...B` both mean what B adds to A, as a pull request does; `A` is `A..HEAD`."""
    single = not re.search(r"\.\.|\^!|\^-", spelling)
    written = f"{spelling}..HEAD" if single else spelling.replace("...", "..")
    parsed = None if spelling.startswith("-") else repository.ask("rev-parse", written, "--")
    ends = (parsed or "").removesuffix("--").split()
    commits = {
        e: repository.ask("rev-parse", "--verify", f"{e.lstrip('^')}^{{commit}}") for e in ends
    }
    tips = [commit for end, commit in commits.items() if commit and end[0] != "^"]
    if len(tips) != 1 or None in commits.values():
        raise DecisionsError(
            f"{spelling} is not a range of commits in this clone. Give one such as main..HEAD, "
            "and fetch its ends if they are not here"
        )
    (tip,) = tips
    hidden = [end for end in ends if end[0] == "^"][:1]  # of a merge's parents, the first
    base = repository.ask("merge-base", hidden[0][1:], tip) if hidden else None
    if hidden and base is None:
        cause = "share no history"
        if repository.shallow_boundary():
            cause += " in this shallow clone; run `git fetch --unshallow`"
        raise DecisionsError(f"the ends of {spelling} {cause}")
    return CommitRange(base, tip, repository.read("rev-list", tip, *hidden, "--").decode().split())


def _is_trial_merge(repository: Worktree, span: CommitRange, base: str, head: str) -> bool:
    """GitHub and GitLab run CI on a merge of their own, which is in no branch."""
    by_github = re.fullmatch(r"refs/pull/\d+/merge", os.environ.get("GITHUB_REF", ""))
    return (
        bool(by_github and base == span.base)
        or os.environ.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") == head
        or history.messages(repository, [span.tip])[span.tip].strip() == f"Merge {head} into {base}"
    )


def proposed(repository: Worktree, spelling: str) -> CommitRange:
    """As `resolve`, but a range that ends at a forge's trial merge ends at the request's head."""
    if not spelling:  # an unset variable in a script must not pass for "nothing changed"
        raise DecisionsError("an empty RANGE is not a range; give one such as main..HEAD")
    span = resolve(repository, spelling)
    parents = (repository.ask("rev-parse", f"{span.tip}^@") or "").split()
    adds_a_merge = span.base and span.commits and len(parents) == 2
    if adds_a_merge and _is_trial_merge(repository, span, *parents):
        return resolve(repository, f"{span.base}..{parents[1]}")
    return span


def _commit(repo: Worktree, name: str) -> str:
    found = refs.commit_named(repo, name)
    if found is None:
        raise DecisionsError(f"{name} is not a commit in this clone; give a hash from `git log`")
    return found


def chosen(
    repo: Worktree, revisions: str | None, commits: Sequence[str] = (), path: str | None = None
) -> CommitRange | None:
    """A range, or all of history, narrowed to some commits or a path. None with no history."""
    if revisions:
        span = resolve(repo, revisions)
    elif repo.head:
        span = CommitRange(None, repo.head, repo.read("rev-list", repo.head, "--").decode().split())
    else:
        return None
    kept = set(span.commits)
    if commits:
        named = {_commit(repo, name): name for name in commits}
        if outside := named.keys() - kept:
            name = named[min(outside)]
            raise DecisionsError(f"{name} is not in {revisions or 'the history of HEAD'}")
        kept = set(named)
    if path:
        inside = repo.inside(path)
        touching = repo.read("rev-list", "--full-history", span.tip, "--", inside or ".")
        kept &= set(touching.decode().split())
    return span._replace(commits=[commit for commit in span.commits if commit in kept])
