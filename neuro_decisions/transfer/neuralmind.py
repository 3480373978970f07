"""Carrying neuralmind's invalidations over, from its `.neuralmind/memory.db`."""

import contextlib
import json
import os
from datetime import UTC, datetime
from itertools import takewhile
from typing import NamedTuple

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.rulings import INVALIDATE, Verdict
from neuro_decisions.model.text import counted, printable, shorten, storable
from neuro_decisions.status.sightings import stamped
from neuro_decisions.status.standing import UNREMARKED, standings
from neuro_decisions.store.index.records import all_ids, in_stated_order, read_records
from neuro_decisions.store.local.status_db import writing
from neuro_decisions.store.neuralmind_db import invalidated_rows
from neuro_decisions.trailers.message import LONGEST_VALUE

DEFAULT_PATH = os.path.join(".neuralmind", "memory.db")
_NOTE = "Invalidated"
_NO_REASON = "invalidated in neuralmind"


class _Invalidation(NamedTuple):
    id: str
    rationale: str
    commit: str
    date: datetime
    notes: list[str]  # one for each time that it was invalidated
    from_a_trailer: bool


class NeuralmindImport(NamedTuple):
    invalidated: list[str]  # ids
    waiting: list[str]  # recorded too, for decisions that HEAD does not reach
    unchanged: list[str]  # imported before, or given a later verdict here
    unmatched: list[str]  # the rationales of records that no commit states

    def to_json(self) -> dict[str, object]:
        return self._asdict()

    def text(self) -> str:
        lines = [f"Imported {counted(len(self.invalidated), 'invalidation')} from neuralmind."]
        if self.waiting:
            lines.append(f"{len(self.waiting):,} more will apply once HEAD reaches their commits.")
        if self.unchanged:
            lines.append(f"{len(self.unchanged):,} had been imported, or overruled here since.")
        lines += [
            f"Skipped, as no commit states it: {printable(shorten(rationale, 100))}"
            for rationale in self.unmatched
        ]
        return "\n".join(lines)


def _strings(column: str) -> list[str]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(column), list):
            return [item for item in found if isinstance(item, str)]
    return []


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)


def _read(path: str) -> list[_Invalidation]:
    return [
        _Invalidation(
            *(name, rationale, commit, _moment(date)),
            [note for note in _strings(evidence) if note.partition(":")[0] == _NOTE],
            "trailer" in _strings(tags),
        )
        for name, rationale, commit, date, evidence, tags in invalidated_rows(path)
    ]


def _words(text: str) -> list[str]:
    return [word.rstrip(".") for word in text.casefold().split()]


def _spell_out(theirs: list[str], ours: list[list[str]]) -> bool:
    """Whether their one rationale is ours in a row, each perhaps cut short.

    neuralmind joins a commit's `Decision:` lines, and drops what wraps without indentation.
    """
    at = 0
    for words in ours:
        shared = sum(takewhile(bool, map(str.__eq__, theirs[at:], words)))
        if shared < min(len(words), 3):
            return False
        at += shared
    return at == len(theirs)


def _trailers_by_commit(ws: Workspace) -> dict[str, dict[str, list[str]]]:
    """The id and the words of each `Decision:` in each commit, in their order there."""
    stated = read_records(ws.index, all_ids(ws.index))
    records = {(owner, one): record for one, said in stated.items() for owner, record in said}
    found: dict[str, dict[str, list[str]]] = {}
    for owner, one in in_stated_order(ws.index):
        if records[owner, one].source == "trailer":
            found.setdefault(owner, {})[one] = _words(records[owner, one].rationale)
    return found


def _counterparts(
    old: _Invalidation, known: set[str], by_commit: dict[str, dict[str, list[str]]]
) -> list[str]:
    if (same := decision_id(old.rationale)) in known:
        return [same]
    if not old.from_a_trailer:
        return []
    if old.commit in by_commit:
        return list(by_commit[old.commit])
    theirs = _words(old.rationale)  # its commit has been rewritten, or is on another branch
    alike = {tuple(said) for said in by_commit.values() if _spell_out(theirs, [*said.values()])}
    return list(*alike) if len(alike) == 1 else [same]


def import_invalidations(ws: Workspace, path: str | None = None) -> NeuralmindImport:
    """Each is recorded once, so a repeat changes nothing, and a later `restore` stands."""
    found = _read(path or os.path.join(ws.repo.root or ws.repo.git_dir, DEFAULT_PATH))
    known = set(all_ids(ws.index))
    by_commit = _trailers_by_commit(ws)
    matched = [(old, _counterparts(old, known, by_commit)) for old in found]
    result = NeuralmindImport([], [], [], [old.rationale for old, ids in matched if not ids])
    wanted = [(old, decision) for old, ids in matched for decision in ids]
    if not wanted:
        return result
    remarked = standings(ws, {decision for _, decision in wanted})
    with writing(ws.repo.status_folder) as writer:
        for old, decision in wanted:
            standing = remarked.get(decision, UNREMARKED)
            reason = old.notes[-1].partition(":")[2].strip() if old.notes else ""
            reason = shorten(storable(reason), LONGEST_VALUE) or _NO_REASON
            date = old.date.isoformat(timespec="seconds")
            seen = stamped(ws, standing.events)
            verdict = Verdict(decision, INVALIDATE, reason, "", date, seen, ())
            uid = f"neuralmind:{old.id}:{len(old.notes)}:{decision}"
            if any(_moment(own.date) > old.date for own in standing.verdicts):
                result.unchanged.append(decision)
            elif writer.add_verdict(verdict, uid):
                (result.invalidated if decision in known else result.waiting).append(decision)
            else:
                result.unchanged.append(decision)
    return result
