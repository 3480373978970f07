"""Which changes on disk could change a decision, and which folders would show them."""

import json
import os
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from neuro_decisions.adr.file_kinds import SUFFIXES
from neuro_decisions.git.checkout import ignored_folders
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files.stamps import POINTER
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model import settings
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.review.pending import Pending
from neuro_decisions.store.index import records
from neuro_decisions.store.index.changes import watched_at_head
from neuro_decisions.store.local.file_format import FILE_NAME

# Each folder that is watched on its own costs a thread. Past this many, whole subtrees are watched.
MOST_SINGLE_FOLDERS = 200


class Interest(NamedTuple):
    """Every path is absolute."""

    decided: Set[str] = frozenset()  # the files at HEAD that a decision watches
    named: Set[str] = frozenset()  # other paths that matter: git's, the verdicts, the settings
    folders: Set[str] = frozenset()  # of the working tree, with every folder above them
    shelves: Set[str] = frozenset()  # where a decision file, or a folder of them, may appear
    refs: tuple[str, ...] = ()  # the folders in which git keeps branches
    guarded: tuple[str, ...] = ()  # the globs of guards, which start at `root`
    root: str = ""

    def covers(self, path: str, *, is_folder: bool) -> bool:
        if path in self.decided or path in self.named or path in self.folders:
            return True
        parent, name = os.path.split(path)
        if self.guarded and parent in self.folders:
            inside = os.path.relpath(path, self.root).replace(os.sep, "/")
            if is_folder or any(matches(glob, inside) for glob in self.guarded):
                return True
        if parent in self.shelves:
            return is_folder or name == POINTER or name.lower().endswith(SUFFIXES)
        inside = os.path.join(path, "")
        return inside.startswith(self.refs) and not name.endswith(".lock")


def _above(paths: Iterable[str], root: str) -> set[str]:
    found = {root}
    for path in paths:
        while (path := os.path.dirname(path)) not in found and len(path) > len(root):
            found.add(path)
    return found


def interest_of(ws: Workspace) -> Interest:
    repo = ws.repo
    homes = {repo.git_dir, repo.common_dir}
    named = {
        *(os.path.join(repo.git_dir, name) for name in ("HEAD", "index", "config.worktree")),
        *(os.path.join(repo.common_dir, name) for name in ("packed-refs", "shallow", "config")),
        *homes,
        repo.status_folder,
        os.path.join(repo.status_folder, FILE_NAME),
    }
    refs = (
        os.path.join(repo.common_dir, "refs", "heads", ""),
        *(os.path.join(home, "reftable", "") for home in homes),
    )
    if (root := repo.root) is None:
        return Interest(named=named, refs=refs)

    def full(paths: Iterable[str]) -> set[str]:
        return {os.path.normpath(os.path.join(root, path)) for path in paths}

    decided = full(watched_at_head(ws.index))
    surveyed = full(path for path, _, _ in json.loads(ws.meta.get("adr_stamps", "[]")))
    globs = {glob for _, glob, _ in records.areas(ws.index)}
    areas = full(prefix for prefix in map(literal_prefix, globs) if ".." not in prefix.split("/"))
    shelves = {path for path in surveyed if not os.path.isfile(path)}
    others = surveyed | areas | full([settings.FILE_NAME])
    return Interest(
        decided, named | others, _above(decided | others, root) | shelves, shelves, refs
    )


def with_moves(interest: Interest, repo: Worktree, pending: Pending | None) -> Interest:
    """Adds the places to which files have been moved since HEAD."""
    if not (pending and repo.root):
        return interest
    moves = (change.renamed_to for change in pending.changes.values())
    moved = {os.path.normpath(os.path.join(repo.root, path)) for path in moves if path}
    folders = interest.folders | _above(moved, repo.root)
    return interest._replace(named=interest.named | moved, folders=folders)


def _in_working_tree(repo: Worktree, folders: Set[str]) -> Iterator[tuple[str, bool]]:
    if repo.root is None or len(folders) <= MOST_SINGLE_FOLDERS:
        yield from ((folder, False) for folder in folders)
        return
    ignored = {os.path.normpath(os.path.join(repo.root, path)) for path in ignored_folders(repo)}
    mixed = _above(ignored, repo.root) | (ignored - {repo.root})
    for folder in folders:
        if folder in mixed:
            yield folder, False
        elif os.path.dirname(folder) in mixed:
            yield folder, True


def plan(repo: Worktree, interest: Interest) -> dict[str, bool]:
    """The folders to watch, each with whether what is beneath it is watched too.

    No watch reaches into an ignored folder, where a build would spend the system's watches.
    """
    return {
        **dict(_in_working_tree(repo, interest.folders)),
        **dict.fromkeys((repo.git_dir, repo.common_dir, repo.status_folder), False),
        **{os.path.dirname(folder): True for folder in interest.refs},
    }
