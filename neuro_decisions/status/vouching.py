"""The version of each file that a `Reaffirms:` vouches for."""

import json
from collections.abc import Mapping, Sequence

from neuro_decisions.git.history import versions
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import WatchedFile
from neuro_decisions.model.marks import AS_DECIDED, checksum, version_mark
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.status.precedence import blobs_at

Names = Mapping[WatchedFile, Sequence[str]]  # each file, with every path that it has had
Versions = dict[WatchedFile, str | None]


def _earlier(ws: Workspace, commit: str, names: Names, marks: set[str]) -> dict[str, str]:
    """The marked blob that each path had before `commit`.

    One that is only in this clone's objects does not count, as another clone could not grade it.
    """
    paths = {name for trail in names.values() for name in trail}
    since = ws.graph.newest_first(file.commit for file in names)[-1]
    key = f"earlier {commit} {checksum(since, *sorted(paths), *sorted(marks))}"
    if not (known := ws.cache.get([key])):
        had = versions(ws.repo, commit, since, paths)
        found = {path: blob for path, blob in had if blob and version_mark(path, blob) in marks}
        known = {key: json.dumps(found)}
        ws.cache.put(known)
    return dict(json.loads(known[key]))


def _marked(ws: Workspace, commit: str, names: Names, there: Versions, marks: set[str]) -> Versions:
    found: Versions = {}
    left = marks - {AS_DECIDED}
    for file, trail in names.items():
        for blob in (file.current, there[file]):
            if seen := marks.intersection(version_mark(name, blob) for name in trail):
                found[file] = blob
                left -= seen
    rest = {file: trail for file, trail in names.items() if file not in found}
    if not (left and rest):
        return {file: file.decided for file in rest} | found
    earlier = _earlier(ws, commit, rest, left)
    for file, trail in rest.items():
        if blob := next(filter(None, map(earlier.get, trail)), None):
            found[file] = blob
    return found


def vouched_for(ws: Workspace, reaffirmed: Ruling, names: Names) -> Versions:
    """What it says was seen; or, where it says nothing, what its own commit has."""
    commit = str(reaffirmed.commit)
    names = {
        file: trail
        for file, trail in names.items()
        if ws.graph.newest_first([file.commit, commit])[0] == commit
    }
    blobs = blobs_at(ws, commit, {name for trail in names.values() for name in trail})
    there = {file: next(filter(None, map(blobs.get, trail)), None) for file, trail in names.items()}
    return (
        _marked(ws, commit, names, there, set(reaffirmed.marks.split()))
        if reaffirmed.marks
        else there
    )
