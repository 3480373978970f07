"""The index as a whole: how many decisions it has, and what could not be read into it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from neuro_decisions.index.adr_files.discovery import unnoticed
from neuro_decisions.model.citations import CLOSED_LINKS
from neuro_decisions.model.decision import STALE, STATUSES
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS
from neuro_decisions.model.text import shorten
from neuro_decisions.status.lookup import all_ids, load
from neuro_decisions.status.standing import REVERTED_BY
from neuro_decisions.store.index.records import read_records
from neuro_decisions.store.index.schema import FILE_OWNER

if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace

_BATCH = 500
# The other links may name a ticket, a component or a document.
_MUST_NAME_A_DECISION = (*CLOSED_LINKS, "superseded_by", INVALIDATES, REAFFIRMS)


class Totals(NamedTuple):
    total: int
    new: int  # since the index was last caught up
    statuses: dict[str, int]

    def to_json(self) -> dict[str, object]:
        counts = {status.lower(): number for status, number in self.statuses.items()}
        return {"total": self.total, "new": self.new, **counts}


def _plainly_stale(ws: Workspace) -> set[str]:
    """Those with one carrier, a changed file and nothing said of them: most, in a long history."""
    if ws.settings.stale_when != "files":
        return set()
    sql = """
        SELECT decision FROM records GROUP BY decision HAVING count(*) = 1
        AND owner NOT IN (SELECT owner FROM reverted)
        AND decision NOT IN (SELECT resolved FROM refs WHERE resolved IS NOT NULL)
        AND EXISTS (
            SELECT 1 FROM changes JOIN tree USING (path)
            WHERE changes.owner = records.owner AND changes.decision = '' AND blob IS NOT new
        )
    """
    return {decision for (decision,) in ws.index.execute(sql)} - ws.verdicts.decisions


def totals(ws: Workspace) -> Totals:
    ids = all_ids(ws)
    stale = _plainly_stale(ws)
    counts = Counter({STALE: len(stale)})
    others = [decision for decision in ids if decision not in stale]
    for start in range(0, len(others), _BATCH):
        counts.update(decision.status for decision in load(ws, others[start : start + _BATCH]))
    new = len(ws.moved.new_decisions) if ws.moved else 0
    return Totals(len(ids), new, {status: counts[status] for status in STATUSES})


def unread(ws: Workspace, *, files_only: bool = False) -> list[str]:
    """What was skipped or cut, and where."""
    return [
        text if owner.startswith(FILE_OWNER) else f"commit {owner[:7]}: {text}"
        for owner, text in ws.index.execute("SELECT owner, text FROM warnings ORDER BY rowid")
        if owner.startswith(FILE_OWNER) or not files_only
    ]


def problems(ws: Workspace) -> list[str]:
    """Records that could not be read, and references that name no decision or several."""
    sql = (
        "SELECT owner, holder, type, target, matches FROM refs said WHERE resolved IS NULL AND "
        f"(matches OR type IN {_MUST_NAME_A_DECISION}) AND {REVERTED_BY} IS NULL ORDER BY rowid"
    )
    found = unread(ws) + unnoticed(ws)
    for owner, holder, kind, target, matches in ws.index.execute(sql).fetchall():
        place: str | None = f"commit {owner[:7]}"
        if owner.startswith(FILE_OWNER):
            place = read_records(ws.index, [holder])[holder][0][1].path
        outcome = f"is ambiguous: it names {matches} decisions" if matches else "names no decision"
        key = kind.capitalize().replace("_", "-")
        found.append(f"{place}: '{key}: {shorten(target, 80)}' {outcome}")
    return found
