"""The paths that decision files used to have. An id hashes a path, and the old one must still work.

They are read from history, so every clone agrees; and from the working tree, for a rename that is
yet to be committed.
"""

import contextlib
import json
import os
from collections.abc import Collection, Iterator, Mapping

from neuro_decisions.adr import locations
from neuro_decisions.adr.limits import LARGEST, Unreadable
from neuro_decisions.errors import GitError
from neuro_decisions.git import diffs, history
from neuro_decisions.git.trees import blob_sizes, tree_files
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files.reader import read_plain_file
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.sql import Connection


class Rename(NamedTuple):
    commit: str  # '' until it is committed
    old: str
    new: str


class Traced(NamedTuple):
    """The committed renames into some folders, as far as one commit."""

    head: str | None = None
    places: Collection[str] = ()
    renames: Collection[Rename] = ()
    unsure: bool = False  # a partial clone lacked a file to compare

    @staticmethod
    def read(meta: Mapping[str, str]) -> "Traced":
        head, places, renames, unsure = json.loads(meta.get("adr_traced") or json.dumps(Traced()))
        return Traced(head, places, [Rename._make(one) for one in renames], unsure)


Files = Mapping[str, str | None]  # each path's blob; None for one of the working tree


def _place(path: str) -> str:
    """Its folder; at the top, where that would be every file, itself."""
    return locations.home_of(path) or path


def _pairs(repository: Worktree, gone: Files, come: Files) -> tuple[dict[str, str], bool]:
    """Each old path with its new one, and whether a file was lacking."""
    from neuro_decisions.git.blobs import Blobs
    from neuro_decisions.index.adr_files.pairing import FileVersion, paired

    sizes = blob_sizes(repository, filter(None, (*gone.values(), *come.values())))
    with Blobs(repository) as blobs:

        def version(path: str, blob: str | None) -> FileVersion:
            if blob:
                return FileVersion(blob, blobs.read(blob) if sizes[blob] <= LARGEST else b"")
            with contextlib.suppress(Unreadable):
                return FileVersion(None, read_plain_file(os.path.join(str(repository.root), path)))
            return FileVersion(None, b"")

        old, new = ({path: version(path, blob) for path, blob in f.items()} for f in (gone, come))
    return paired(old, new), any(v.content is None for v in (*old.values(), *new.values()))


def _replacements(repository: Worktree, steps: diffs.Steps) -> Iterator[tuple[str, Files, Files]]:
    """The commits that have both lost records and gained some since the one given with each."""
    for commit, changes in diffs.commit_changes(repository, steps).items():
        records = [change for change in changes if locations.is_record_name(change.path)]
        gone = {change.path: change.old for change in records if not change.new}
        come = {change.path: change.new for change in records if not change.old}
        if gone and come:
            yield commit, gone, come


def _committed(
    repository: Worktree, graph: CommitGraph, known: str | None, places: Collection[str]
) -> tuple[set[Rename], bool]:
    """The renames since `known` that touch these places, and whether a file was lacking."""
    steps = [
        (commit, parent)
        for commit, paths in history.came_or_went(repository, known, sorted(places)).items()
        if any(map(locations.is_record_name, paths))
        for parent in graph[commit].parents
    ]
    found, unsure = set(), False
    for commit, gone, come in _replacements(repository, steps):
        pairs, lacking = _pairs(repository, gone, come)
        found |= {Rename(commit, old, new) for old, new in pairs.items()}
        unsure |= lacking
    # `mv` and then `commit -a` commits half of a rename, and the next commit has the rest.
    doubled = [
        (commit, graph[parent].parents[0])
        for commit, parent in steps
        if len(graph[commit].parents) == len(graph[parent].parents) == 1
    ]
    for commit, gone, come in _replacements(repository, doubled):
        having = {blob: path for path, blob in come.items()}
        halves = {old: having[blob] for old, blob in gone.items() if blob in having}
        parent = graph[commit].parents[0]
        there = tree_files(repository, parent, [*halves, *halves.values()]) if halves else {}
        found |= {Rename(commit, a, b) for a, b in halves.items() if (a in there) == (b in there)}
    return found, unsure


def trace(repository: Worktree, graph: CommitGraph, paths: Collection[str], was: Traced) -> Traced:
    """Reads only the commits since `was`, bar the places that are new to it."""
    if was.unsure and not repository.offline:
        was = Traced()
    found = {rename for rename in was.renames if rename.commit in graph}
    places, unsure = set(was.places), was.unsure

    def read(known: str | None, within: Collection[str]) -> None:
        nonlocal unsure
        renames, lacking = _committed(repository, graph, known, within)
        found.update(renames)
        unsure |= lacking

    if places and was.head != repository.head:
        try:
            read(was.head, places)
        except GitError:  # that commit has been pruned
            read(None, places)
    while fresh := set(map(_place, (*paths, *(rename.old for rename in found)))) - places:
        read(None, fresh)
        places |= fresh
    return Traced(repository.head, sorted(places), sorted(found), unsure)


def _uncommitted(repository: Worktree, tree: Tree, paths: Collection[str]) -> list[Rename]:
    come = dict.fromkeys(path for path in paths if not tree.blob(path))
    if not (come and repository.root):
        return []
    folders, names = set(map(_place, paths)), set(map(locations.name_of, come))
    gone = {
        path: tree.blob(path)
        for path in tree.pages()
        if locations.usual_folder(path)
        or _place(path) in folders
        or locations.name_of(path) in names
        if path not in paths and locations.is_record_name(path)
        if not os.path.lexists(os.path.join(repository.root, path))
    }
    return [Rename("", *pair) for pair in _pairs(repository, gone, come)[0].items()] if gone else []


def former_paths(
    repository: Worktree, db: Connection, paths: Collection[str], was: Traced
) -> tuple[list[Rename], Traced]:
    """Each rename that leads on to one of `paths`, with that for its `new`; the newest first."""
    if repository.head is None:
        return [], Traced()
    graph, tree = CommitGraph(db), Tree(db)
    waiting = _uncommitted(repository, tree, paths)
    tracked = [*filter(tree.blob, paths), *(rename.old for rename in waiting)]
    traced = trace(repository, graph, tracked, was)
    newest_first = sorted(traced.renames, key=lambda r: (graph[r.commit].level, r), reverse=True)
    leads_to: dict[str, str | None] = {path: path for path in paths}
    former = []
    for rename in (*waiting, *newest_first):
        leads_to[rename.old] = now = leads_to.get(rename.new)
        if now and now != rename.old:
            former.append(rename._replace(new=now))
    return former, traced
