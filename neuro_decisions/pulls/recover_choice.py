"""Which of the things that merged pull requests said history lacks, and which are to come back."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain

from neuro_decisions.index.anchoring import ancestors_named
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import INVALIDATED
from neuro_decisions.model.identity import FORMERLY, ID_LENGTH, SHORTEST_PREFIX, bare_reference
from neuro_decisions.model.marks import taken_back
from neuro_decisions.model.statements import (
    INVALIDATES,
    REAFFIRMS,
    SUPERSEDES,
    Record,
    Reference,
    Revert,
)
from neuro_decisions.pulls.recover_findings import Salvage, as_event, findings, key_of
from neuro_decisions.pulls.recover_landings import Landing, landings, said_since, undone_on_branch
from neuro_decisions.pulls.recover_requests import Merged
from neuro_decisions.pulls.recover_reverts import (
    lost_reverts,
    matters,
    reverted_with,
    reverts_of_unlanded,
    target_of,
)
from neuro_decisions.status.precedence import settle
from neuro_decisions.status.standing import standings
from neuro_decisions.store.index.mentions import written_about
from neuro_decisions.store.index.records import decisions_named, places

REVERTED = "it was reverted"


def _anchored(ws: Workspace, found: Salvage, landing: Landing) -> Salvage:
    """With its own `Decided-in:` if that names a commit of the branch or of history."""
    request = found.request
    anchors: list[str] = []
    for written in found.said.decided_in:
        if own := [c.hash for c in request.commits if c.hash.startswith(written)]:
            anchors += landing.of(own[0]) if own[0] not in undone_on_branch(request) else ()
        elif len(named := ancestors_named(ws.graph, landing.whole[-1], written)) == 1:
            anchors += named
        else:
            anchors += landing.whole
    if landing.undone or (found.said.decided_in and not anchors):
        found = found._replace(left_out=REVERTED)
    ordered = ws.graph.newest_first(anchors or landing.of(found.source and found.source.hash))
    return found._replace(anchors=tuple(ordered[: None if isinstance(found.said, Record) else 1]))


def _sayers(ws: Workspace, verdict: Reference) -> list[str]:
    stated = written_about(ws.index, [bare_reference(verdict.target)])
    return [owner for owner, one, _ in stated if key_of(one) == key_of(verdict)]


def _ids_of(record: Record) -> list[str]:
    """An earlier recovery may have written it as it was read then."""
    former = (name.removeprefix(FORMERLY) for name in record.aliases if name.startswith(FORMERLY))
    return [record.id, *former]


def _is_in_history(ws: Workspace, found: Salvage, landing: Landing) -> bool:
    """What was recovered and then reverted is, so that it is not recovered again."""
    if isinstance(found.said, Reference):
        return said_since(ws, _sayers(ws, found.said), found.anchors, landing)
    assert isinstance(found.said, Record)
    stated = places(ws.index, _ids_of(found.said))
    if said_since(ws, (owner for _, owner, _, by in stated if by), found.anchors, landing):
        return True
    is_carried = any(not by for *_, by in stated)
    return is_carried and all(_sayers(ws, one) for one in found.verdicts)


def _lacking(ws: Workspace, said: Sequence[Salvage], landing: Landing) -> list[Salvage]:
    """Of one request. A verdict that it took back, or overruled by one that survived, is moot."""
    lacking, settled = [], set()
    for found in reversed(said):
        about = bare_reference(found.said.target) if isinstance(found.said, Reference) else None
        if _is_in_history(ws, found, landing):
            settled.add(about)
        elif not about or about not in settled:
            lacking.append(found)
    by_target: dict[str, list[tuple[int, Reference]]] = {}
    for at, found in enumerate(lacking):
        if isinstance(found.said, Reference):
            by_target.setdefault(bare_reference(found.said.target), []).append((at, found.said))
    moot = set()
    for verdicts in by_target.values():
        events = [as_event(verdict, str(at)) for at, verdict in verdicts]
        counting, taken = taken_back(events, lambda older, newer: True)
        if taken:
            moot |= {int(str(event.commit)) for event in events if event not in counting}
    return [found for at, found in enumerate(lacking) if at not in moot][::-1]


def names_of(record: Record) -> set[str]:
    lengths = range(SHORTEST_PREFIX, ID_LENGTH + 1)
    prefixes = (one[:length] for one in _ids_of(record) for length in lengths)
    return {*prefixes, *map(bare_reference, record.aliases)}


def _without_the_retracted(ws: Workspace, lacking: list[Salvage]) -> list[Salvage]:
    """One that superseded another is written with its retraction, or that other would hold."""
    about: dict[str, list[tuple[int, Reference]]] = {}
    for at, found in enumerate(lacking):
        for verdict in () if found.left_out else found.verdicts:
            about.setdefault(bare_reference(verdict.target), []).append((at, verdict))
    records = [(at, one.said) for at, one in enumerate(lacking) if isinstance(one.said, Record)]
    local = ws.verdicts.about({record.id for _, record in records}, {})
    chosen = list(lacking)
    for at, record in records:
        if lacking[at].left_out or lacking[at].verdicts:
            continue
        names = names_of(record)
        stated = written_about(ws.index, names)
        events = [as_event(one, by) for by, one, undone in stated if by in ws.graph and not undone]
        lost = sorted(verdict for name in names for verdict in about.get(name, ()))
        events += [as_event(verdict, lacking[n].anchors[0]) for n, verdict in lost]
        if settle(ws, events, local.get(record.id, [])).retired == INVALIDATED:
            chosen[at] = lacking[at]._replace(left_out="it was retracted")
    return chosen


def _with_a_decision_to_judge(ws: Workspace, chosen: list[Salvage]) -> Iterable[Salvage]:
    """A verdict on a decision that is left out goes with it."""
    coming: set[str] = set()
    staying_away: set[str] = set()
    for found in chosen:
        if isinstance(found.said, Record):
            (staying_away if found.left_out else coming).update(names_of(found.said))
    for found in chosen:
        if (
            found.left_out
            or not isinstance(found.said, Reference)
            or (name := bare_reference(found.said.target)) in coming
            or decisions_named(ws.index, name)
        ):
            yield found
        elif name not in staying_away:
            yield found._replace(left_out="it names no decision")


def _held_for_a_local_verdict(ws: Workspace, found: Salvage) -> Salvage:
    """That would yield to any trailer that arrives, however old."""
    merged = found.request.merged_at.replace(microsecond=0)
    for verdict in () if found.left_out else found.verdicts:
        named = decisions_named(ws.index, bare_reference(verdict.target))
        for standing in standings(ws, named).values():
            if (
                standing.verdicts
                and not standing.arrived
                and verdict.type
                in ((REAFFIRMS,) if standing.retired else (INVALIDATES, SUPERSEDES))
                and datetime.fromisoformat(standing.verdicts[-1].date).astimezone() >= merged
            ):
                why = "it would overrule this clone's later verdict; `share` or `undo` that first"
                return found._replace(left_out=why)
    return found


def _not_landed(ws: Workspace, request: Merged) -> Iterable[Salvage]:
    why = (
        f"it was merged into {request.pull.base_branch} as {request.tip[:7]}, which HEAD does not "
        "reach; pull, or switch to that branch"
    )
    for found in findings(ws, request):
        if isinstance(found.said, Record):
            if not places(ws.index, _ids_of(found.said)):
                yield found._replace(left_out=why)
        elif isinstance(found.said, Reference) and not _sayers(ws, found.said):
            yield found._replace(left_out=why)


def _was_reverted_alone(ws: Workspace, found: Salvage, reverts: list[tuple[str, str]]) -> bool:
    """Whether its commit on the branch was, after the merge."""
    return any(
        found.source.hash.startswith(named) and ws.graph.is_ancestor(found.anchors[0], commit)
        for commit, named in reverts
        if found.source
    )


def lost_findings(ws: Workspace, requests: Sequence[Merged]) -> list[Salvage]:
    """All that history lacks, the oldest first. What is not to be written says why."""
    landed = landings(ws, requests)
    here = [request for request in requests if request.name in landed]
    here.sort(key=lambda request: ws.graph[landed[request.name].whole[-1]].level)
    said = {r.name: [_anchored(ws, one, landed[r.name]) for one in findings(ws, r)] for r in here}
    reverts = {
        (one.anchors, target_of(one)): one
        for request in here
        for found in said[request.name]
        if isinstance(found.said, Revert) and not found.left_out
        for one in lost_reverts(ws, found, landed)
    }
    reverted = reverted_with(ws, list(reverts.values()))
    unlanded = reverts_of_unlanded(ws, chain(*said.values())) if here else []
    unlanded = [(commit, named) for commit, named in unlanded if commit not in reverted]
    lacking: dict[object, Salvage] = {}
    brought: set[str] = set()  # a branch that lives on lists its commits in each request
    for request in here:
        landing = landed[request.name]
        new = [
            found
            for found in said[request.name]
            if not isinstance(found.said, Revert)
            and not (found.source and found.source.hash in brought)
        ]
        for found in _lacking(ws, new, landing):
            if reverted.issuperset(found.anchors) or _was_reverted_alone(ws, found, unlanded):
                found = found._replace(left_out=REVERTED)
            key = found.anchors, key_of(found.said), found.section.trailers, found.left_out
            lacking.pop(key, None)  # of a verdict that is given twice, the later counts
            lacking[key] = _held_for_a_local_verdict(ws, found)
        if not (landing.undone or reverted.issuperset(landing.whole)):
            brought.update(commit.hash for commit in request.commits)
    return [
        *(one for one in reverts.values() if one.anchors[0] not in reverted and matters(ws, one)),
        *_with_a_decision_to_judge(ws, _without_the_retracted(ws, list(lacking.values()))),
        *(one for r in requests if r.name not in landed for one in _not_landed(ws, r)),
    ]
