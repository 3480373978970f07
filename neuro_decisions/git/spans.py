"""The commits that a command about messages is to read."""

from collections.abc import Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import ranges
from neuro_decisions.git.ranges import CommitRange
from neuro_decisions.git.worktree import Worktree


def _commit(repo: Worktree, name: str) -> str:
    found = repo.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    if found is None:
        raise DecisionsError(f"{name} is not a commit in this clone; give a hash from `git log`")
    return found


def chosen(
    repo: Worktree, revisions: str | None, commits: Sequence[str] = (), path: str | None = None
) -> CommitRange | None:
    """A range, or all of history, narrowed to some commits or a path. None with no history."""
    if revisions:
        span = ranges.resolve(repo, revisions)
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
        inside = repo.relative(path)
        if inside is None:
            raise DecisionsError(f"{path} is outside the repository; name a path in it")
        touching = repo.read("rev-list", "--full-history", span.tip, "--", inside or ".")
        kept &= set(touching.decode().split())
    return span._replace(commits=[commit for commit in span.commits if commit in kept])
