"""The decisions whose guards a change breaks, or leaves broken."""

from collections.abc import Iterable, Mapping
from functools import partial

from neuro_decisions.guards.breaches import Guarded, as_staleness, breaches, sought_by
from neuro_decisions.guards.changes import newly_broken
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, STALE, Breach, Decision, Guard
from neuro_decisions.review.pending import Pending
from neuro_decisions.status.lookup import load_unguarded
from neuro_decisions.store.index.changes import guarding
from neuro_decisions.store.index.records import with_guards


def _guarded(decisions: Iterable[Decision], pending: Pending) -> Guarded:
    renamed = {one.path: one.renamed_to for one in pending.changes.values() if one.renamed_to}
    return {
        one.id: sought_by(one.guards, one.watched, one.areas if one.path else None, renamed)
        for one in decisions
    }


def _is_guarded(ws: Workspace, path: str) -> bool:
    return bool(guarding(ws.index, [path]))


def _stale(
    decisions: Iterable[Decision], found: Mapping[str, tuple[Breach, ...]]
) -> list[Decision]:
    return [
        one._replace(
            status=STALE if one.status in IN_FORCE else one.status,
            stale=as_staleness(found[one.id]),
        )
        for one in decisions
        if one.id in found
    ]


def broken_by(
    tip: Workspace,
    pending: Pending,
    restated: Mapping[str, tuple[Guard, ...]] | None = None,
    *,
    retired: bool = False,
) -> list[Decision]:
    """Those in force, or with `retired` any. Each one's `stale` holds only this change's breaches.

    `tip` is where the change's commits end, and `restated` has the guards of a draft message.
    """
    pending = (
        pending.with_new_files(partial(_is_guarded, tip)) if with_guards(tip.index) else pending
    )
    if not (ids := guarding(tip.index, tip.tree.former_names(pending.paths))):
        return []
    decisions = [
        one._replace(guards=(restated or {}).get(one.id, one.guards))
        for one in load_unguarded(tip, ids)
        if retired or one.status in IN_FORCE
    ]
    changes = [*pending.changes.values()]
    guarded = _guarded(decisions, pending)
    return _stale(decisions, newly_broken(tip, guarded, changes, pending.contents, pending.outcome))


def broken_after(tip: Workspace, pending: Pending) -> tuple[list[Decision], int]:
    """Those in force with a guard broken anywhere, once the change is made; and how many guards."""
    decisions = [d for d in load_unguarded(tip, with_guards(tip.index)) if d.status in IN_FORCE]
    wanted = partial(_is_guarded, tip)
    pending = pending.with_new_files(wanted)
    found = breaches(tip, _guarded(decisions, pending), *pending.outcome(wanted))
    return _stale(decisions, found), sum(len(one.guards) for one in decisions)
