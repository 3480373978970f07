"""The files that are not as HEAD has them."""

from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree

UNTRACKED = "??"


def dirty_files(repository: Worktree) -> dict[str, str]:
    """Each with git's two letters: for the index, and for the working tree. None is ignored."""
    everything = ("--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    entries = decode(repository.read("status", "--porcelain", "-z", *everything)).split("\0")
    # A path that is deleted from the index and still there comes twice, the deletion first.
    return {entry[3:]: entry[:2] for entry in reversed(entries[:-1])}


def is_ignored(repository: Worktree, path: str) -> bool:
    # It takes paths, and refuses to be told that they are literal.
    options = ("--no-literal-pathspecs", "check-ignore", "--quiet", "--")
    return repository.ask(*options, f"./{path}") is not None
