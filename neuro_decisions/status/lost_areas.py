"""When a decision file is STALE: its areas once matched a file, and match none now."""

import json
from collections.abc import Callable, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.model.statements import REAFFIRMS, Record
from neuro_decisions.status.standing import Standing

_BATCH = 2000
_MOST_FOR_A_HOOK = 5000  # commits


def areas_mark(areas: Sequence[str]) -> str:
    """What `restore` accepts of a decision file: that these areas match nothing."""
    return json.dumps(sorted(areas))


def _covered(ws: Workspace, areas: Sequence[str], commit: str | None = None) -> bool:
    """Whether any file is in these areas, at HEAD or in the commit given."""
    key = f"areas {commit or ws.meta.get('listing')} {areas_mark(areas)}"
    if not (known := ws.cache.get([key])):
        if commit:
            from neuro_decisions.git.trees import tree_files

            paths = tree_files(ws.repo, commit)
            covered = any(matches(glob, path) for glob in areas for path in paths)
        else:
            covered = any(True for glob in areas for _ in ws.tree.matching(glob))
        known = {key: "yes" if covered else ""}
        ws.cache.put(known)
    return bool(known[key])


def _deleted_from(ws: Workspace, areas: Sequence[str], since: str | None) -> str | None:
    """A commit that deleted a file of these areas, among those that `since` does not reach."""
    from neuro_decisions.git.diffs import deletions
    from neuro_decisions.git.history import commits_touching

    folders = {literal_prefix(glob).rpartition("/")[0] for glob in areas}
    within = sorted(folders) if all(map(_is_plain_folder, folders)) else []
    commits = commits_touching(ws.repo, str(ws.repo.head), since, within)
    for start in range(0, len(commits), _BATCH):
        pairs = [
            (c, parent) for c in commits[start : start + _BATCH] for parent in ws.graph[c].parents
        ]
        for commit, changes in deletions(ws.repo, pairs, within).items():
            if any(matches(glob, change.path) for change in changes for glob in areas):
                return commit
    return None


def _is_plain_folder(folder: str) -> bool:
    return "\0" not in folder and not {"", ".."} & set(folder.split("/"))


def _were_ever_covered(ws: Workspace, areas: Sequence[str]) -> bool:
    """A decision may be written ahead of its code. Only the commits since last time are read."""
    key = f"once {areas_mark(areas)}"
    answer, _, commit = ws.cache.get([key]).get(key, "").partition(" ")
    since = commit if commit in ws.graph else None
    if since and (answer == "yes" or since == ws.repo.head):
        return answer == "yes"
    if not since and ws.deadline and ws.graph.has_more_than(_MOST_FOR_A_HOOK):
        return False  # until a command, which can take its time, has looked
    found = _deleted_from(ws, areas, since)
    ws.cache.put({key: f"yes {found}" if found else f"no {ws.repo.head}"})
    return bool(found)


def are_gone(ws: Workspace, areas: Sequence[str]) -> bool:
    if not areas or ws.repo.head is None or _covered(ws, areas):
        return False
    return _were_ever_covered(ws, areas)


def has_accepted(standing: Standing, mark: str, was_lost_at: Callable[[str], bool]) -> bool:
    """Whether a verdict has accepted the loss that `mark` names."""
    from neuro_decisions.model.marks import version_mark

    if any(was == mark for verdict in standing.verdicts for _, was, _ in verdict.accepted):
        return True
    reaffirmed = [event for event in standing.events if event.kind == REAFFIRMS]
    if any(version_mark(mark, None) in (event.marks or "") for event in reaffirmed):
        return True
    bare = [event.commit for event in reaffirmed if event.commit and not event.marks]
    return bool(bare) and was_lost_at(bare[0])


def has_lost_its_areas(ws: Workspace, record: Record, standing: Standing) -> bool:
    """Whether a decision file no longer governs any file, and no verdict has accepted that."""
    areas = record.areas
    if not are_gone(ws, areas):
        return False
    return not has_accepted(standing, areas_mark(areas), lambda at: not _covered(ws, areas, at))
