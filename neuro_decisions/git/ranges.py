"""A change that has yet to land: a range of commits, what is staged, or the working tree."""

import os
import re
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import history, process
from neuro_decisions.git.history import FileChange
from neuro_decisions.git.worktree import Worktree

_RAW = ("-z", "--raw", "--no-abbrev", "-M", "-l2000")


class CommitRange(NamedTuple):
    base: str | None  # None when the range reaches back to the first commit
    tip: str
    commits: list[str]  # the newest first


def resolve(repository: Worktree, spelling: str) -> CommitRange:
    """`A..B` and `A...B` both mean what B adds to A, as a pull request does; `A` is `A..HEAD`."""
    single = not re.search(r"\.\.|\^!|\^-", spelling)
    written = f"{spelling}..HEAD" if single else spelling.replace("...", "..")
    parsed = None if spelling.startswith("-") else repository.ask("rev-parse", written, "--")
    ends = (parsed or "").removesuffix("--").split()
    commits = {
        e: repository.ask("rev-parse", "--verify", f"{e.lstrip('^')}^{{commit}}") for e in ends
    }
    tips = [commit for end, commit in commits.items() if commit and end[0] != "^"]
    if len(tips) != 1 or None in commits.values():
        raise DecisionsError(
            f"{spelling} is not a range of commits in this clone. Give one such as main..HEAD, "
            "and fetch its ends if they are not here"
        )
    (tip,) = tips
    hidden = [end for end in ends if end[0] == "^"][:1]  # of a merge's parents, the first
    base = repository.ask("merge-base", hidden[0][1:], tip) if hidden else None
    if hidden and base is None:
        cause = "share no history"
        if repository.shallow_boundary():
            cause += " in this shallow clone; run `git fetch --unshallow`"
        raise DecisionsError(f"the ends of {spelling} {cause}")
    return CommitRange(base, tip, repository.read("rev-list", tip, *hidden, "--").decode().split())


def committed_changes(repository: Worktree, base: str, tip: str) -> list[FileChange]:
    return history.parse_raw(repository.read("diff-tree", "-r", *_RAW, base, tip, "--")).get("", [])


def _index_changes(repository: Worktree, base: str, *options: str) -> list[FileChange]:
    env = repository.environment()
    # In a pre-commit hook, `git commit -a` has staged into an index of its own.
    if index := os.environ.get("GIT_INDEX_FILE"):
        env["GIT_INDEX_FILE"] = os.path.abspath(index)
    command = repository.command("diff-index", *_RAW, "--ignore-submodules=dirty", *options)
    return history.parse_raw(process.run([*command, base, "--"], env)).get("", [])


def staged_changes(repository: Worktree, base: str) -> list[FileChange]:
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
