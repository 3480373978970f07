"""The working tree and git's index of it."""

import os
from collections.abc import Collection, Sequence

from neuro_decisions.errors import GitError
from neuro_decisions.git.process import decode, encode
from neuro_decisions.git.worktree import Worktree

_MOST_PATHSPECS = 100
# What git keeps for the commit that will end an operation, and clears at any other.
_PREPARED_FILES = {"SQUASH_MSG": "squash", "MERGE_HEAD": "merge", "rebase-apply": "rebase or am"}
_PREPARED_REFS = {"REVERT_HEAD": "revert", "CHERRY_PICK_HEAD": "cherry-pick"}


def _listed(repository: Worktree, *options: str) -> list[str]:
    return decode(repository.read("ls-files", "-z", *options)).split("\0")[:-1]


def unignored_files(repository: Worktree) -> list[str]:
    """Tracked or not. This walks the whole working tree."""
    return _listed(repository, "--cached", "--others", "--exclude-standard")


def ignored_folders(repository: Worktree) -> list[str]:
    ignored = _listed(repository, "--others", "--ignored", "--exclude-standard", "--directory")
    return [path for path in ignored if path.endswith("/")]


def left_out(repository: Worktree, within: Collection[str]) -> set[str]:
    """The files that a sparse checkout omits: at least those `within` these paths."""
    limit = within if len(within) <= _MOST_PATHSPECS else ()
    return {entry[2:] for entry in _listed(repository, "-t", "--", *limit) if entry[:2] == "S "}


def nothing_staged(repository: Worktree) -> bool:
    return repository.ask("diff-index", "--quiet", "--cached", "HEAD", "--") is not None


def is_rebasing(repository: Worktree) -> bool:
    return os.path.exists(os.path.join(repository.git_dir, "rebase-merge"))


def unfinished(repository: Worktree) -> str | None:
    """The operation that is waiting for its commit."""

    def has(name: str) -> bool:
        return os.path.exists(os.path.join(repository.git_dir, name))

    for name, operation in _PREPARED_FILES.items():
        if has(name):
            return operation
    for name, operation in _PREPARED_REFS.items():
        if repository.ask("rev-parse", "--verify", "--quiet", name):
            return operation
    if has("MERGE_MSG"):
        return "rebase" if is_rebasing(repository) else "cherry-pick or revert"
    return None


def commit_only(repository: Worktree, message: str, paths: Sequence[str] = ()) -> None:
    """Commits these files, or none. Whatever else is staged stays staged."""

    def exactly(names: Collection[str]) -> list[str]:
        return ["--", *(f":(literal){name}" for name in names)]

    here = [path for path in paths if os.path.lexists(os.path.join(str(repository.root), path))]
    new = set(here) - set(_listed(repository, "--", *here)) if here else ()
    options = ("--quiet", "--allow-empty", "--only", "--cleanup=whitespace", "--file=-")
    try:
        if new:
            repository.write("add", "--intent-to-add", *exactly(new))
        command = ("-c", "i18n.commitEncoding=UTF-8", "commit", *options, *exactly(paths))
        repository.write(*command, feed=encode(message))
    except GitError:
        if new:
            repository.write("update-index", "--force-remove", "--", *new)
        raise
