"""The files that commits changed."""

from collections.abc import Sequence

from neuro_decisions.errors import GitError
from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.tuples import NamedTuple

Steps = Sequence[tuple[str, str | None]]  # commits, each with the parent to compare it with
_RAW_DIFF = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none")


class FileChange(NamedTuple):
    """One file in a diff, as blob ids. None stands for a file that is not there."""

    path: str
    old: str | None
    new: str | None
    renamed_to: str | None = None


def parse_raw(output: bytes, commit: str = "") -> dict[str, list[FileChange]]:
    changes: dict[str, list[FileChange]] = {}
    fields = iter(decode(output).split("\0")[:-1])
    for field in fields:
        if field[0] != ":":
            commit = field
            continue
        _, _, old, new, letter = field.split()
        changes.setdefault(commit, []).append(
            FileChange(
                next(fields),
                None if letter == "A" else old,
                None if letter == "D" else new,
                next(fields) if letter[0] == "R" else None,
            )
        )
    return changes


def raw_changes(repository: Worktree, commits: Steps, *options: str) -> bytes:
    feed = "".join(f"{one} {parent}\n" if parent else f"{one}\n" for one, parent in commits)
    command = (*_RAW_DIFF, "--stdin", "--root", "--no-renames", *options)
    return repository.read(*command, feed=feed.encode()) if commits else b""


def commit_changes(repository: Worktree, commits: Steps) -> dict[str, list[FileChange]]:
    """What each commit changed against the parent given with it; with None, all that it holds."""
    return parse_raw(raw_changes(repository, commits))


def deletions(
    repository: Worktree, commits: Steps, within: Sequence[str]
) -> dict[str, list[FileChange]]:
    """The files that each commit deleted: anywhere, or only `within` some paths."""
    return parse_raw(raw_changes(repository, commits, "--diff-filter=D", "--", *within))


def renames(repository: Worktree, commits: Steps) -> tuple[dict[str, list[FileChange]], bool]:
    """The renames in these commits, and whether blobs were lacking to find them all."""
    only = ("--diff-filter=R", "-l2000")
    try:
        return parse_raw(raw_changes(repository, commits, "-M", *only)), False
    except GitError:
        return parse_raw(raw_changes(repository, commits, "-M100%", *only)), True


def tree_changes(repository: Worktree, old: str, new: str) -> list[FileChange]:
    """The files that differ between two commits, with no regard to renames."""
    return parse_raw(repository.read(*_RAW_DIFF, "--no-renames", old, new, "--")).get("", [])


def paths_edited_between(repository: Worktree, one: str, other: str, most: int) -> set[str] | None:
    """By the commits that only one of two reaches. None if one is gone, or there are too many."""
    listed = repository.ask("rev-list", f"--max-count={most + 1}", f"{one}...{other}", "--")
    if listed is None or len(commits := listed.split()) > most:
        return None
    changes = parse_raw(raw_changes(repository, [(commit, None) for commit in commits], "-m"))
    return {change.path for each in changes.values() for change in each}
