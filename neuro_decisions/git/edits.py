"""What the commits since some others did to some files, from one walk of the history."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from neuro_decisions.git.diffs import raw_changes
from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree

_MOST_ARGUMENTS = 200


class Edit(NamedTuple):
    """One commit's change to one file, as blob ids. None stands for a file that is not there."""

    commit: str
    olds: tuple[str | None, ...]  # in each parent
    new: str | None


def common_ancestor(repository: Worktree, commits: Sequence[str]) -> list[str]:
    """One, or none if they share no history. Given the newest first, git walks only once."""
    found = list(commits[:1])
    for start in range(1, len(commits), _MOST_ARGUMENTS):
        more = commits[start : start + _MOST_ARGUMENTS]
        if not (found := (repository.ask("merge-base", "--octopus", *found, *more) or "").split()):
            break
    return found


def lineage(repository: Worktree, hidden: Sequence[str]) -> list[list[str]]:
    """Each commit that HEAD adds to `hidden`, followed by its parents; children come first."""
    span = [str(repository.head), *(f"^{commit}" for commit in hidden)]
    listed = repository.read("rev-list", "--topo-order", "--parents", *span, "--")
    return [line.split() for line in listed.decode().splitlines()]


def edits(
    repository: Worktree, commits: Sequence[str], paths: Set[str]
) -> Iterator[tuple[str, Edit]]:
    """A merge edits only the files in which it differs from every parent."""
    limit = sorted(paths) if len(paths) <= _MOST_ARGUMENTS else ()
    output = raw_changes(repository, [(commit, None) for commit in commits], "-c", "--", *limit)
    fields, commit = iter(decode(output).split("\0")[:-1]), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
        elif (path := next(fields)) in paths:
            words = field.split()  # a mode for each side, then a blob for each, then letters
            *olds, new = (blob if blob.strip("0") else None for blob in words[len(words) // 2 : -1])
            yield path, Edit(commit, tuple(olds), new)
