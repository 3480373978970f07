"""The working tree and git's index of it."""

from collections.abc import Collection

from neuro_decisions.git.process import decode, encode
from neuro_decisions.git.worktree import Worktree

_MOST_PATHSPECS = 100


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


def commit_nothing(repository: Worktree, message: str) -> None:
    """With no paths, --only commits nothing of what is staged, and leaves it staged."""
    options = ("--quiet", "--allow-empty", "--only", "--cleanup=whitespace", "--file=-")
    repository.write("-c", "i18n.commitEncoding=UTF-8", "commit", *options, feed=encode(message))
