"""What history, decision files and this clone's verdicts have said about decisions."""

import json
from collections.abc import Collection, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import ACTIVE, DEPRECATED, PROPOSED
from neuro_decisions.model.rulings import REVERTED, Ruling, Verdict, ruling
from neuro_decisions.model.statements import REAFFIRMS, SUPERSEDES
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.index.mentions import verdicts_on
from neuro_decisions.store.index.records import places, read_records
from neuro_decisions.store.index.schema import FILE_OWNER


class Standing(NamedTuple):
    events: Sequence[Ruling] = ()  # the newest first
    verdicts: Sequence[Verdict] = ()  # the oldest first
    ruling: Ruling | None = None
    reverted: Collection[tuple[str, int]] = ()  # the commits and sections that no longer carry it

    @property
    def retired(self) -> str | None:
        """Its status, unless it is in force."""
        return self.ruling.outcome if self.ruling else None


UNREMARKED = Standing()


def blobs_at(ws: Workspace, commit: str, paths: Collection[str]) -> dict[str, str | None]:
    """The blob that a commit has at each path."""
    keys = {path: f"at {commit} {json.dumps(path)}" for path in paths}
    known = ws.cache.get(list(keys.values()))
    if missing := [path for path, key in keys.items() if key not in known]:
        from neuro_decisions.git.trees import tree_files

        files = tree_files(ws.repo, commit, missing)
        found = {keys[path]: files.get(path, "") for path in missing}
        ws.cache.put(found)
        known |= found
    return {path: known[key] or None for path, key in keys.items()}


def _in_order(ws: Workspace, events: list[Ruling]) -> list[Ruling]:
    """The newest first. What a file says is older than any commit that saw it say so."""
    if len(events) < 2:
        return events
    commits = ws.graph.newest_first(event.commit for event in events if event.commit)
    rank = {commit: number for number, commit in enumerate(commits)}
    ordered = sorted((e for e in reversed(events) if e.commit), key=lambda e: rank[str(e.commit)])
    in_files = [event for event in events if event.path]
    if ordered and ordered[0].kind == REAFFIRMS:
        then = blobs_at(ws, commits[0], [event.path for event in in_files if event.path])
        since = [
            event
            for event in in_files
            if event.path and (then[event.path] or "") != ws.tree.blob(event.path)
        ]
        return [*since, *ordered, *(event for event in in_files if event not in since)]
    return ordered + in_files


def standings(ws: Workspace, ids: Collection[str]) -> dict[str, Standing]:
    """The standing of those decisions about which anything has been said."""
    events: dict[str, list[Ruling]] = {}
    reverted: dict[str, dict[tuple[str, int], str]] = {}
    carried, in_files = set(), set()
    for decision, owner, section, by in places(ws.index, ids):
        if by:
            reverted.setdefault(decision, {})[owner, section] = by
        else:
            carried.add(decision)
            if owner.startswith(FILE_OWNER):
                in_files.add(decision)
    for decision, undone in reverted.items():
        if decision not in carried:
            events[decision] = [Ruling(REVERTED, ws.graph.newest_first(undone.values())[0])]

    said = verdicts_on(ws.index, ids)
    holders = {row[3] for row in said if row[2].startswith(FILE_OWNER)}
    files = {
        record.id: record
        for stated in read_records(ws.index, in_files | holders).values()
        for owner, record in stated
        if owner.startswith(FILE_OWNER)
    }
    for decision in in_files:
        record = files[decision]
        if record.status and record.status != ACTIVE:
            events.setdefault(decision, []).append(Ruling(record.status, path=record.path))
    for decision, kind, owner, holder, reason in said:
        text = (holder or "") if kind == SUPERSEDES else reason
        if kind == SUPERSEDES and holder == decision:
            continue
        if not owner.startswith(FILE_OWNER):
            events.setdefault(decision, []).append(Ruling(kind, owner, text))
        elif files[holder].status not in (PROPOSED, DEPRECATED):
            events.setdefault(decision, []).append(Ruling(kind, None, text, files[holder].path))

    verdicts = ws.verdicts.about(set(ids))
    found = {}
    for decision in events.keys() | verdicts.keys() | reverted.keys():
        ordered, own = _in_order(ws, events.get(decision, [])), verdicts.get(decision, [])
        stands = ruling(ordered, own[-1] if own else None, ws.graph.__contains__)
        found[decision] = Standing(ordered, own, stands, reverted.get(decision, {}))
    return found


def in_force(ws: Workspace, ids: Collection[str]) -> set[str]:
    retired = {decision for decision, said in standings(ws, ids).items() if said.retired}
    return set(ids) - retired
