"""Which of all that was said of one decision counts, and in what order."""

import json
from collections.abc import Collection, Sequence

from neuro_decisions.git.trees import tree_files
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.marks import CODE, VERDICT, split_marks, taken_back, version_mark
from neuro_decisions.model.rulings import (
    INVALIDATE,
    RESTORE,
    SHARE,
    UNDO,
    Ruling,
    Standing,
    Verdict,
    ruling,
)
from neuro_decisions.model.statements import REAFFIRMS, TAKES_BACK, WHOLE_COMMIT, Place
from neuro_decisions.status.sightings import arrivals, former_paths_of
from neuro_decisions.store.index.revert_rows import reverts_upon


def blobs_at(ws: Workspace, commit: str, paths: Collection[str]) -> dict[str, str | None]:
    """The blob that a commit has at each path."""
    keys = {path: f"at {commit} {json.dumps(path)}" for path in paths}
    known = ws.cache.get(list(keys.values()))
    if missing := [path for path, key in keys.items() if key not in known]:
        files = tree_files(ws.repo, commit, missing)
        found = {keys[path]: files.get(path, "") for path in missing}
        ws.cache.put(found)
        known |= found
    return {path: known[key] or None for path, key in keys.items()}


def _has_read(ws: Workspace, reaffirmed: Ruling, path: str) -> bool:
    """Whether a decision file is committed as a `Reaffirms:` found it."""
    names = [path, *former_paths_of(ws, path)]
    if not (now := next(filter(None, map(ws.tree.blob, names)), None)):
        return False
    if reaffirmed.marks:
        return version_mark(path, now) in reaffirmed.marks.split()
    return now in blobs_at(ws, str(reaffirmed.commit), names).values()


def _by_commit(ws: Workspace, events: list[Ruling]) -> list[Ruling]:
    """Those that commits state, the newest first."""
    commits = ws.graph.newest_first(event.commit for event in events if event.commit)
    rank = {commit: number for number, commit in enumerate(commits)}
    return sorted((e for e in reversed(events) if e.commit), key=lambda e: rank[str(e.commit)])


def _among(ws: Workspace, committed: list[Ruling], in_files: list[Ruling]) -> list[Ruling]:
    """What a file says is older than any commit that saw it say so."""
    if not (in_files and committed and committed[0].kind == REAFFIRMS):
        return committed + in_files
    since = [event for event in in_files if not _has_read(ws, committed[0], str(event.path))]
    return [*since, *committed, *(event for event in in_files if event not in since)]


def settle(ws: Workspace, said: list[Ruling], stored: Sequence[Verdict]) -> Standing:
    """`said` is what history and decision files say of it, and `stored` what status.db has."""
    in_files = [event for event in said if event.path]
    committed, taken = taken_back(_by_commit(ws, said), ws.graph.is_ancestor)
    undone = [event for note in stored if note.kind == UNDO for event in note.seen]
    events = _among(ws, arrivals(ws, committed, undone), in_files)
    void = {
        note.about
        for note in stored
        if note.kind == UNDO or (note.kind == SHARE and arrivals(ws, taken, note.seen) != taken)
    }
    own = [v for v in stored if v.kind in (INVALIDATE, RESTORE) and v.uid not in void]
    arrived = arrivals(ws, events, own[-1].seen) if own else events
    stands = ruling(events, own[-1] if own else None, arrived)
    return Standing(events, own, stands, (), arrived, committed + in_files, stored)


def put_back(ws: Workspace, stated: Collection[Place]) -> dict[Place, str]:
    """Of places that are not reverted: those that once were, with the commit that undid that."""
    upon: dict[str, list[tuple[Place, int]]] = {}
    asked = {commit for commit, _ in stated}
    while asked:
        upon |= {commit: [] for commit in asked}
        edges = reverts_upon(ws.index, asked)
        for revert, (commit, section) in edges:
            upon[commit].append((revert, section))
        asked = {commit for (commit, _), _ in edges} - upon.keys()
    found = {}
    for place in stated:
        chain = [place]
        for commit, section in chain:
            hit = (r for r, n in upon[commit] if WHOLE_COMMIT in (n, section) or n == section)
            chain += [revert for revert in hit if revert not in chain]
        if len(chain) > 1:
            found[place] = ws.graph.newest_first(commit for commit, _ in chain)[0]
    return found


def trailer_event(kind: str, commit: str, text: str, again: str | None) -> Ruling:
    marks = None
    if kind in (REAFFIRMS, TAKES_BACK):
        text, marks = split_marks(CODE if kind == REAFFIRMS else VERDICT, text)
    return Ruling(kind, commit, text, None, marks, again)
