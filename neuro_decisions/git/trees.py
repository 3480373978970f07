"""The files of a commit."""

import contextlib
from collections.abc import Iterable, Sequence

from neuro_decisions.errors import GitError
from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree

_SUBMODULE_MODE = b"160000"
_LINK_MODE = "120000"
_PATHS_FOR_ONE_COMMAND = 100


def _entries(
    repository: Worktree, commit: str, paths: Sequence[str] | None
) -> Iterable[tuple[str, str, str]]:
    limit = paths if paths and len(paths) <= _PATHS_FOR_ONE_COMMAND else ()
    listing = repository.read("ls-tree", "-r", "-z", "--full-tree", commit, "--", *limit)
    return (entry.partition("\t") for entry in decode(listing).split("\0")[:-1])


def tree_files(
    repository: Worktree, commit: str, paths: Sequence[str] | None = None
) -> dict[str, str]:
    """The blob of each file in a commit: of all, or at least of those in `paths`."""
    return {
        path: about.rpartition(" ")[2] for about, _, path in _entries(repository, commit, paths)
    }


def symbolic_links(repository: Worktree, commit: str, paths: Sequence[str]) -> set[str]:
    """At least those among `paths`."""
    entries = _entries(repository, commit, paths)
    return {path for about, _, path in entries if about.startswith(_LINK_MODE)}


def files_mentioning(
    repository: Worktree, commit: str, words: Sequence[str], suffixes: Iterable[str]
) -> list[str]:
    """The files of a commit, with one of these extensions, that hold any of these whole words."""
    patterns = [argument for word in words for argument in ("-e", word)]
    options = ("-l", "-z", "-a", "-F", "-w", "--no-color", "--no-recurse-submodules", "--full-name")
    command = "grep", *options, *patterns, commit, "--", *(f":(icase)*.{s}" for s in suffixes)
    _, output = repository.start("--no-literal-pathspecs", *command).finish()
    return [found.partition(":")[2] for found in decode(output).split("\0")[:-1]]


def is_submodule(repository: Worktree, commit: str, path: str) -> bool:
    listing = repository.start("ls-tree", "--full-tree", commit, "--", path)
    return listing.finish()[1].startswith(_SUBMODULE_MODE)


def read_blob(repository: Worktree, blob: str) -> bytes | None:
    """None if this clone lacks it. For more than one, `Blobs` is quicker."""
    code, contents = repository.start("cat-file", "blob", blob).finish()
    return None if code else contents


def blob_sizes(repository: Worktree, blobs: Iterable[str]) -> dict[str, int]:
    """0 for one that this clone lacks."""
    sizes = dict.fromkeys(blobs, 0)
    feed = "".join(f"{blob}\n" for blob in sizes).encode()
    with contextlib.suppress(GitError):  # an older git dies on a blob that it may not fetch
        lines = repository.read("cat-file", "--batch-check", feed=feed).splitlines()
        rows = (line.decode().split() for line in lines)
        sizes.update((row[0], int(row[2])) for row in rows if len(row) == 3)
    return sizes
