"""A change that has yet to land: a range of commits, what is staged, or the working tree."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Mapping

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import diffs, process
from neuro_decisions.git.blobs import LARGEST
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.git.worktree import Worktree

_RAW = ("-z", "--raw", "--no-abbrev", "-M", "-l2000")


def committed_changes(repository: Worktree, base: str, tip: str) -> list[FileChange]:
    return diffs.parse_raw(repository.read("diff-tree", "-r", *_RAW, base, tip, "--")).get("", [])


def _index_changes(repository: Worktree, base: str, *options: str) -> list[FileChange]:
    env = repository.staging_environment()
    command = repository.command("diff-index", *_RAW, "--ignore-submodules=dirty", *options)
    return diffs.parse_raw(process.run([*command, base, "--"], env)).get("", [])


def staged_changes(repository: Worktree, base: str | None) -> list[FileChange]:
    """With no base, everything that is staged is new."""
    base = (
        base or repository.read("hash-object", "-t", "tree", "--stdin", feed=b"").decode().strip()
    )
    changes = _index_changes(repository, base, "--cached")
    if unmerged := [change.path for change in changes if _is_unhashed(change.new)]:
        raise DecisionsError(f"{unmerged[0]} has a conflict; resolve it and stage it first")
    return changes


def working_changes(repository: Worktree, base: str) -> tuple[list[FileChange], dict[str, bytes]]:
    """The tracked files that differ from `base`, and by blob id the contents that git lacks."""
    assert repository.root is not None
    changes, contents = [], {}
    for change in _index_changes(repository, base):
        if _is_unhashed(change.new):
            path = change.renamed_to or change.path
            blob, content = _working_file(repository, path, os.path.join(repository.root, path))
            change = change._replace(new=blob)
            if blob and content is not None:
                contents[blob] = content
        if change.old != change.new or change.renamed_to:
            changes.append(change)
    return changes, contents


def untracked_files(repository: Worktree) -> list[str]:
    listed = repository.read("ls-files", "-z", "--others", "--exclude-standard")
    return process.decode(listed).split("\0")[:-1]


def as_added(repository: Worktree, paths: Iterable[str]) -> dict[str, tuple[None, bytes]]:
    """Those that are plain files, can be read and are not too large."""
    found = {}
    for path in paths:
        full = os.path.join(str(repository.root), path)
        if os.path.isfile(full) and not os.path.islink(full) and os.path.getsize(full) <= LARGEST:
            with contextlib.suppress(OSError), open(full, "rb") as file:
                found[path] = None, file.read()
    return found


def as_changes(
    repository: Worktree, edits: Mapping[str, tuple[bytes | None, bytes | None]]
) -> tuple[list[FileChange], dict[str, bytes]]:
    """Contents before and after, under the ids that git would give them. Nothing is stored."""
    algorithm = "sha256" if len(repository.head or "") == 64 else "sha1"
    contents = {}

    def blob(content: bytes | None) -> str | None:
        if content is None:
            return None
        stored = b"blob %d\0%b" % (len(content), content)
        name = hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()
        contents[name] = content
        return name

    changes = [FileChange(p, blob(old), blob(new)) for p, (old, new) in edits.items() if old != new]
    return changes, contents


def _is_unhashed(blob: str | None) -> bool:
    return blob is not None and not blob.strip("0")


def _working_file(repository: Worktree, path: str, full: str) -> tuple[str | None, bytes | None]:
    if os.path.islink(full):
        content, filters = os.fsencode(os.readlink(full)), "--no-filters"
    elif os.path.isfile(full):
        with open(full, "rb") as file:
            content, filters = file.read(), f"--path={path}"
    else:  # a submodule
        return process.run(
            ["-C", full, "rev-parse", "HEAD"], repository.environment()
        ).decode().strip(), None
    blob = repository.read("hash-object", "--stdin", filters, feed=content)
    return blob.decode().strip(), content
