"""The few decisions that might contradict some others: on their subject, with a rejection."""

from collections.abc import Iterator, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.store.index.changes import decisions_under
from neuro_decisions.store.index.key_rows import on_subject, subject_keys_of
from neuro_decisions.store.index.records import areas, newest_among

MOST = 50  # for each subject or area, the latest read


def _by_subject(ws: Workspace, decisions: Sequence[Decision]) -> Iterator[str]:
    own = {decision.id: decision for decision in decisions}
    holders: dict[str, set[str]] = {}
    for key, decision in subject_keys_of(ws.index, own):
        holders.setdefault(key, set()).add(decision)
    for key, ids in holders.items():
        rejecting = any(own[one].rejected for one in ids)
        others = on_subject(ws.index, key, MOST, rejecting=not rejecting)
        yield from (one for one in others if {one} != ids)


def _by_area(ws: Workspace, decisions: Sequence[Decision]) -> Iterator[str]:
    """By the plain start of each glob, which errs towards too many."""
    starts = {literal_prefix(glob) for d in decisions if d.rejected for glob in d.areas[:MOST]}
    for start in starts:
        yield from decisions_under(ws.index, start, MOST)
    places = "\0".join(["", *(place for d in decisions for place in (*d.areas, *d.files))])
    inside = tuple(literal_prefix(glob) for decision in decisions for glob in decision.areas)
    rejecting = any(decision.rejected for decision in decisions)
    near = {
        one
        for one, glob, _ in areas(ws.index, rejecting=not rejecting)
        if f"\0{literal_prefix(glob)}" in places or glob.startswith(inside)
    }
    if len(decisions) == 1:
        near.discard(decisions[0].id)
    yield from newest_among(ws.index, near, MOST)


def neighbours(ws: Workspace, decisions: Sequence[Decision]) -> set[str]:
    return {*_by_subject(ws, decisions), *_by_area(ws, decisions)}
