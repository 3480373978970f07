"""From ids to whole decisions, each with its status at HEAD."""

from collections.abc import Iterable, Iterator, Sequence

from neuro_decisions.errors import UnknownDecision
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import (
    ACTIVE,
    DIRECT,
    DRIFTS,
    STALE,
    Decision,
    Link,
    Staleness,
    WatchedFile,
)
from neuro_decisions.model.identity import SHORTEST_PREFIX, bare_reference, qualified
from neuro_decisions.model.rulings import reason_for
from neuro_decisions.model.statements import SUPERSEDES, Record
from neuro_decisions.model.text import shorten, storable
from neuro_decisions.status.lost_areas import has_lost_its_areas
from neuro_decisions.status.standing import UNREMARKED, Standing, standings
from neuro_decisions.status.watched_files import read_changes, watched_files, with_accepted_versions
from neuro_decisions.store.index.mentions import held_by
from neuro_decisions.store.index.records import all_ids, decisions_named, read_records
from neuro_decisions.store.index.tree import Tree

Statements = list[tuple[str, Record]]  # a commit or a file, and what it says
# What carries a decision, what was said of it, its files, and if it is STALE.
_Assessment = tuple[Statements, Standing, list[WatchedFile], Staleness | None]


def resolve(ws: Workspace, reference: str) -> str:
    """The id that an id, a prefix of one, `decision://ID`, `ADR-7` or a Record-Id means."""
    if elsewhere := qualified(reference):
        raise UnknownDecision(
            f"'{reference}' is a decision of {elsewhere[0]}, and this works only on this "
            "repository's own; `show` and `impact --hub` take it"
        )
    bare = storable(bare_reference(reference))
    named = decisions_named(ws.index, bare)
    if not named:
        from neuro_decisions.status.file_ids import ever_named

        named = ever_named(ws, bare)
    if len(named) == 1:
        return named[0]
    typed = shorten(reference, 80)
    if named:
        choices = ", ".join(named[:5]) + (", …" if len(named) > 5 else "")
        raise UnknownDecision(f"'{typed}' is ambiguous: it could be {choices}. Use one of those.")
    if len(bare) < SHORTEST_PREFIX:
        raise UnknownDecision(f"'{typed}' is too short: give at least {SHORTEST_PREFIX} characters")
    raise UnknownDecision(
        f"no decision '{typed}' is reachable from HEAD; `neuro-decisions list --status ALL` "
        "lists those that are"
    )


def resolve_all(ws: Workspace, references: Iterable[str]) -> list[str]:
    """Each id once, in the order given."""
    return list(dict.fromkeys(resolve(ws, reference) for reference in references))


def _carrying(ws: Workspace, stated: Statements, standing: Standing) -> Statements:
    """The newest first. One with only reverted carriers keeps them, in case it is restored."""
    if len(stated) == 1:
        return stated
    if in_file := [(owner, record) for owner, record in stated if record.path]:
        return in_file[:1]
    live = [(c, r) for c, r in stated if (c, r.section) not in standing.reverted] or stated
    rank = {commit: n for n, commit in enumerate(ws.graph.newest_first(c for c, _ in live))}
    return sorted(live, key=lambda said: (rank[said[0]], -said[1].section))


def _merged(stated: Statements) -> Record:
    """The newest statement, with the subjects and reasons of all."""
    newest = stated[0][1]
    if len(stated) == 1:
        return newest
    records = [record for _, record in reversed(stated)]
    return newest._replace(
        stated=tuple(dict.fromkeys(item for r in records for item in r.stated)),
        rejected=tuple(dict.fromkeys(item for r in records for item in r.rejected)),
        constraints=tuple(dict.fromkeys(item for r in records for item in r.constraints)),
    )


def _demanding_drift(ws: Workspace, decisions: list[Decision]) -> list[Decision]:
    """Applies `decisions.staleWhen`. One that could not be graded in time stays STALE."""
    from neuro_decisions.drift.grading import grade

    too_mild = DRIFTS[: DRIFTS.index(ws.settings.stale_when)]
    return [
        decision._replace(status=ACTIVE, stale=None)
        if decision.stale and decision.watched and decision.stale.drift in too_mild
        else decision
        for decision in grade(ws, decisions, progress=ws.progress, deadline=ws.deadline)
    ]


def _outdated_file(
    ws: Workspace, record: Record, standing: Standing, tree: Tree
) -> Staleness | None:
    if has_lost_its_areas(ws, record, standing):
        return Staleness(())
    if not record.stated:
        return None
    from neuro_decisions.status.lost_subjects import gone, unaccepted

    lost = gone(ws, str(record.path), record.stated, tree.differences)
    for subject in unaccepted(ws, lost, standing):
        evidence = f"`{shorten(subject, 80)}` was removed in {lost[subject][:7]}"
        return Staleness((), DIRECT, evidence)
    return None


def _assessed(ws: Workspace, ids: Sequence[str], tree: Tree) -> Iterator[_Assessment]:
    """With no regard to guards."""
    stated = read_records(ws.index, ids)
    remarked = standings(ws, stated)
    carrying = {d: _carrying(ws, said, remarked.get(d, UNREMARKED)) for d, said in stated.items()}
    changes = read_changes(ws, tree, {c for said in carrying.values() for c, _ in said})
    for decision in filter(carrying.__contains__, ids):
        said, standing = carrying[decision], remarked.get(decision, UNREMARKED)
        files = watched_files(decision, [owner for owner, _ in said], changes, tree)
        record = said[0][1]
        if files and record.made_from:
            (origin,) = ws.graph.with_prefix(record.made_from)[:1]
            files = [file._replace(commit=origin) for file in files]
        if standing is not UNREMARKED:
            files = with_accepted_versions(ws, files, standing)
        stale = None
        if not standing.retired:
            if changed := [file.path for file in files if file.changed]:
                stale = Staleness(tuple(changed), None, "", None)
            elif record.path and not files:
                stale = _outdated_file(ws, record, standing, tree)
        yield said, standing, files, stale


def _with_guards(ws: Workspace, assessed: list[_Assessment], tree: Tree) -> list[_Assessment]:
    """A broken guard makes a decision STALE, whatever a verdict has accepted."""
    live = [(said[0][1], files) for said, stands, files, _ in assessed if not stands.retired]
    if not any(record.guards for record, _ in live):
        return assessed
    from neuro_decisions.guards.breaches import as_staleness, breaches, sought_by

    guarded = {
        record.id: sought_by(record.guards, files, record.areas if record.path else None)
        for record, files in live
        if record.guards
    }
    found = breaches(ws, guarded, tree.differences)
    for at, (said, standing, files, stale) in enumerate(assessed):
        if broken := found.get(said[0][1].id):
            assessed[at] = said, standing, files, as_staleness(broken, stale.files if stale else ())
    return assessed


def _status(standing: Standing, stale: Staleness | None) -> str:
    return standing.retired or (STALE if stale else ACTIVE)


def _decisions(
    ws: Workspace, ids: Sequence[str], assessed: Iterable[_Assessment]
) -> list[Decision]:
    outgoing: dict[tuple[str, str], list[Link]] = {}
    held, abroad = held_by(ws.index, ids), {}
    if ws.settings.follow:
        from neuro_decisions.following.catalogue import meant

        abroad = {name: d.reference for name, d in meant(ws, (row[3] for row in held)).items()}
    for holder, owner, kind, target in held:
        outgoing.setdefault((holder, owner), []).append(Link(kind, abroad.get(target, target)))
    decisions = []
    for said, standing, files, stale in assessed:
        record = _merged(said)
        carriers = () if record.path else tuple(dict.fromkeys(commit for commit, _ in said))
        links = [link for owner, _ in said[::-1] for link in outgoing.get((record.id, owner), ())]
        links += [
            Link("superseded_by", e.text)
            for e in standing.events
            if e.kind == SUPERSEDES and e.text
        ]
        decisions.append(
            Decision(
                id=record.id,
                status=_status(standing, stale),
                source=record.source,
                rationale=record.rationale,
                subjects=tuple(dict.fromkeys(record.stated + record.mentioned)),
                rejected=record.rejected,
                constraints=record.constraints,
                commit=carriers[0] if carriers else None,
                author=record.author,
                date=record.date,
                files=tuple(file.path for file in files),
                path=record.path,
                reason=reason_for(standing.ruling) if standing.ruling else None,
                stale=stale,
                links=tuple(dict.fromkeys(links)),
                details=record.details,
                carriers=carriers,
                areas=record.areas,
                watched=tuple(files),
                guards=record.guards,
                context=next((one.context for _, one in said if one.context), ""),
            )
        )
    return decisions


def load_ungraded(ws: Workspace, ids: Sequence[str], tree: Tree) -> list[Decision]:
    """The decisions as `tree` finds them, STALE for any change whatever the settings say."""
    return _decisions(ws, ids, _with_guards(ws, [*_assessed(ws, ids, tree)], tree))


def load_unguarded(ws: Workspace, ids: Sequence[str]) -> list[Decision]:
    """The same at HEAD, for a caller that will check their guards against another tree."""
    return _decisions(ws, ids, _assessed(ws, ids, ws.tree))


def statuses(ws: Workspace, ids: Sequence[str]) -> list[str]:
    """As `load` gives them, in half the time."""
    if ws.settings.stale_when != "files":
        return [decision.status for decision in load(ws, ids)]
    assessed = _with_guards(ws, [*_assessed(ws, ids, ws.tree)], ws.tree)
    return [_status(standing, stale) for _, standing, _, stale in assessed]


def load(ws: Workspace, ids: Iterable[str]) -> list[Decision]:
    """The decisions with these ids, in their order. Drift is left to `grading.grade`."""
    decisions = load_ungraded(ws, list(dict.fromkeys(ids)), ws.tree)
    return decisions if ws.settings.stale_when == "files" else _demanding_drift(ws, decisions)


def get(ws: Workspace, reference: str) -> Decision:
    return load(ws, [resolve(ws, reference)])[0]


def everything(ws: Workspace) -> list[Decision]:
    return load(ws, all_ids(ws.index))
