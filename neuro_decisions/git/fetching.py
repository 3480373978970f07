"""Getting a commit from `origin`."""

import contextlib

from neuro_decisions.errors import GitError
from neuro_decisions.git.refs import commit_named
from neuro_decisions.git.worktree import Worktree

_OBJECTS_ALONE = ("--no-tags", "--refmap=", "--no-write-fetch-head", "--no-recurse-submodules")


def fetched(repository: Worktree, commit: str, ref: str) -> bool:
    """Whether the clone has it, after asking for `ref` and then for its hash. No ref changes."""
    for wanted in (ref, commit):
        if not commit_named(repository, commit):
            with contextlib.suppress(GitError):
                repository.write("fetch", "-q", "--no-auto-gc", *_OBJECTS_ALONE, "origin", wanted)
    return bool(commit_named(repository, commit))
