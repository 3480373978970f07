"""HEAD, branches, and what a revision names."""

import contextlib

from neuro_decisions.errors import GitError
from neuro_decisions.git.worktree import Worktree

_OBJECTS_ALONE = ("--no-tags", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules")


def commit_named(repository: Worktree, revision: str) -> str | None:
    options = ("--verify", "--quiet", "--end-of-options")
    return repository.ask("rev-parse", *options, f"{revision}^{{commit}}")


def fetched(repository: Worktree, commit: str, ref: str) -> bool:
    """Whether the clone has it, after asking for `ref` and then for its hash. No ref changes."""
    for wanted in (ref, commit):
        if not commit_named(repository, commit):
            with contextlib.suppress(GitError):
                repository.write("fetch", "-q", "--no-auto-gc", *_OBJECTS_ALONE, "origin", wanted)
    return bool(commit_named(repository, commit))


def branch(repository: Worktree) -> str | None:
    """None when HEAD is detached."""
    return repository.ask("symbolic-ref", "--quiet", "--short", "HEAD")


def short_names(repository: Worktree) -> list[str]:
    return (repository.ask("for-each-ref", "--format=%(refname:short)") or "").split()


def last_rebased_onto(repository: Worktree) -> str | None:
    last_start = ("--walk-reflogs", "-1", "--fixed-strings", "--grep-reflog= (start): ")
    plain = ("--no-show-signature", "--encoding=UTF-8", "--format=%H")
    return repository.ask("log", *last_start, *plain, "HEAD", "--")


def reaches_more_than(repository: Worktree, commits: int) -> bool:
    """Whether HEAD's history has more than this many."""
    return bool(repository.ask("rev-list", f"--skip={commits}", "--max-count=1", "HEAD", "--"))


def is_ancestor(repository: Worktree, older: str, newer: str) -> bool:
    """True of a commit and itself, and false if this clone lacks either."""
    offline = repository._replace(offline=True)
    return offline.ask("merge-base", "--is-ancestor", "--end-of-options", older, newer) is not None
