"""The few decisions that might contradict some others: on their subject, with a rejection."""

from __future__ import annotations

from neuro_decisions.model.keys import MENTIONED
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.model.statements import Record
from neuro_decisions.store.sql import bounds, each

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from neuro_decisions.index.workspace import Workspace
    from neuro_decisions.model.decision import Decision

MOST = 50  # for each subject or area, the latest read

_REJECTS = f"json_array_length(body, '$[{Record._fields.index('rejected')}]')"
_SUBJECTS = (
    "SELECT key, decision FROM records JOIN keys ON record = number "
    f"WHERE kind <= {MENTIONED} AND decision IN (*)"
)
_ON_SUBJECT = f"""
    SELECT decision FROM keys JOIN records ON number = record
    WHERE key = ? AND kind <= {MENTIONED} AND (? OR {_REJECTS}) ORDER BY record DESC LIMIT {MOST}
"""
_UNDER_FOLDER = f"""
    SELECT records.decision FROM changes JOIN records USING (owner) WHERE path >= ? AND path < ?
    GROUP BY number ORDER BY number DESC LIMIT {MOST}
"""


def _by_subject(ws: Workspace, decisions: Sequence[Decision]) -> Iterator[str]:
    own = {decision.id: decision for decision in decisions}
    holders: dict[str, set[str]] = {}
    for key, decision in each(ws.index, _SUBJECTS, own):
        holders.setdefault(key, set()).add(decision)
    for key, ids in holders.items():
        rejecting = any(own[one].rejected for one in ids)
        yield from (
            one for (one,) in ws.index.execute(_ON_SUBJECT, (key, rejecting)) if {one} != ids
        )


def _by_area(ws: Workspace, decisions: Sequence[Decision]) -> Iterator[str]:
    """By the plain start of each glob, which errs towards too many."""
    starts = {literal_prefix(glob) for d in decisions if d.rejected for glob in d.areas[:MOST]}
    for start in starts:
        yield from (one for (one,) in ws.index.execute(_UNDER_FOLDER, bounds(start)))
    places = "\0".join(["", *(place for d in decisions for place in (*d.areas, *d.files))])
    inside = tuple(literal_prefix(glob) for decision in decisions for glob in decision.areas)
    near = {
        one
        for one, glob in ws.index.execute("SELECT decision, glob FROM areas")
        if f"\0{literal_prefix(glob)}" in places or glob.startswith(inside)
    }
    if len(decisions) == 1:
        near.discard(decisions[0].id)
    either = int(any(decision.rejected for decision in decisions))
    sql = f"SELECT decision FROM records WHERE decision IN (*) AND ({either} OR {_REJECTS})"
    yield from (one for (one,) in each(ws.index, f"{sql} ORDER BY level DESC LIMIT {MOST}", near))


def neighbours(ws: Workspace, decisions: Sequence[Decision]) -> set[str]:
    return {*_by_subject(ws, decisions), *_by_area(ws, decisions)}
