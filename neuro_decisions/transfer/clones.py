"""Moving what git does not carry, the verdicts and the journal, to another clone."""

from __future__ import annotations

import json
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.journal.wording import EntryTree
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.journal import Entry
from neuro_decisions.model.text import counted
from neuro_decisions.status.lookup import all_ids
from neuro_decisions.store.local import journal_rows as journal_rows
from neuro_decisions.store.local.status_db import reading
from neuro_decisions.store.local.verdict_rows import read_verdicts, replace_verdicts
from neuro_decisions.transfer import export_format
from neuro_decisions.transfer.export_format import Parcel, Row

if TYPE_CHECKING:
    from sqlite_utils import Database

LARGEST_FILE = 256 * 2**20


class CloneImport(NamedTuple):
    verdicts: int = 0
    entries: int = 0
    changes: int = 0  # to entries that were here: completed, abandoned, reopened or promoted
    unchanged: int = 0  # verdicts and entries that were here
    waiting: tuple[str, ...] = ()  # the decisions with new verdicts that HEAD does not reach

    def to_json(self) -> dict[str, object]:
        return self._asdict()

    def text(self) -> str:
        if not any(self):
            return "Nothing to import: that clone has no verdicts and no journal."
        entries = f"{self.entries:,} journal {'entry' if self.entries == 1 else 'entries'}"
        lines = [f"Imported {counted(self.verdicts, 'verdict')} and {entries}."]
        if self.changes:
            lines.append(f"{counted(self.changes, 'change')} came for entries that were here.")
        if self.unchanged:
            lines.append(f"{self.unchanged:,} had been imported before, or began here.")
        if self.waiting:
            lines.append(
                f"HEAD does not reach {counted(len(self.waiting), 'decision')} yet; "
                "a verdict applies once it does."
            )
        return "\n".join(lines)


def export_records(
    ws: Workspace, decisions: Sequence[Decision], *, whole: bool
) -> list[dict[str, object]]:
    """Each decision with its verdicts.

    A `whole` export goes on, in the same shape, with the decisions that have verdicts here but
    that HEAD does not reach, and with the journal.
    """
    with reading(ws.repo.status_folder) as db:
        verdicts = read_verdicts(db) if db else {}
    shapes = {decision.id: decision.to_json() for decision in decisions}
    entries = logbook.read(ws) if whole else {}
    unknown = dict.fromkeys(("status", "source", "rationale"))
    for absent in sorted(verdicts.keys() - shapes.keys()) if whole else ():
        shapes[absent] = Decision(absent, "", "", "").to_json() | unknown
    outline = EntryTree(entries)
    shapes |= {one: logbook.as_decision(entry, outline).to_json() for one, entry in entries.items()}
    stamp = {"export": {"format": export_format.FORMAT, "records": len(shapes)}}
    return [
        shape | export_format.pack(verdicts.get(one, {}), entries.get(one)) | stamp
        for one, shape in shapes.items()
    ]


def _read(path: str) -> str:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DecisionsError(f"it cannot be read ({error.strerror})") from None
    if len(raw) > LARGEST_FILE:
        raise DecisionsError(f"it is larger than {LARGEST_FILE >> 20} MiB")
    try:
        # PowerShell's `>` writes UTF-16, or UTF-8 with a byte order mark.
        return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise DecisionsError("it is not text; give what `neuro-decisions export` prints") from None


def _values(text: str) -> Iterator[tuple[str, object]]:
    """Each record with its place, from JSON Lines or from the list that `--json` prints."""
    listed = text.lstrip().startswith("[")
    for number, line in enumerate([text] if listed else text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            raise DecisionsError(
                f"{'it' if listed else f'line {number}'} is not JSON; the file is cut short, or is "
                "not what plain `neuro-decisions export` prints"
            ) from None
        if listed:
            yield from ((f"record {at}", item) for at, item in enumerate(value, 1))
        else:
            yield f"line {number}", value


def _parcels(text: str) -> list[Parcel]:
    parcels, declared = [], 0
    for place, value in _values(text):
        try:
            declared = max(declared, export_format.declared_records(value))
            parcels.append(export_format.unpack(value))
        except DecisionsError as error:
            raise DecisionsError(f"{place}: {error}") from None
    if len(parcels) < declared:
        raise DecisionsError(
            f"it has {len(parcels):,} of its {declared:,} records; export it again, whole"
        )
    return [parcel for parcel in parcels if parcel.verdicts or parcel.entry]


def _merge_verdicts(db: Database, ours: dict[str, Row], parcel: Parcel) -> dict[str, Row]:
    both = parcel.verdicts | ours
    if len(both) == len(ours):
        return ours
    dates = {uid: verdict["date"] for uid, verdict in both.items()}
    merged = {
        uid: both[uid] for uid in export_format.interleave([*ours], [*parcel.verdicts], dates)
    }
    replace_verdicts(db, parcel.id, merged.values())
    return merged


def _merge_entry(db: Database, ours: Entry | None, theirs: Entry) -> Entry:
    if ours is None:
        ours = theirs._replace(changes=())
        journal_rows.add_entry(db, ours)
    elif ours._replace(changes=()) != theirs._replace(changes=()):
        raise DecisionsError(f"its entry {theirs.id} differs from the one with that id here")
    both = {change.uid: change for change in (*theirs.changes, *ours.changes)}
    if len(both) == len(ours.changes):
        return ours
    order = export_format.interleave(
        [change.uid for change in ours.changes],
        [change.uid for change in theirs.changes],
        {uid: change.date for uid, change in both.items()},
    )
    merged = ours._replace(changes=tuple(both[uid] for uid in order))
    journal_rows.replace_changes(db, merged)
    return merged


def _store(ws: Workspace, parcels: Sequence[Parcel]) -> CloneImport:
    from neuro_decisions.store.local.writes import writing

    with writing(ws.repo.status_folder) as db:
        had_verdicts, had_entries = read_verdicts(db.conn), journal_rows.read_entries(db.conn)
        verdicts, entries = dict(had_verdicts), dict(had_entries)
        for parcel in parcels:
            try:
                verdicts[parcel.id] = _merge_verdicts(db, verdicts.get(parcel.id, {}), parcel)
                if parcel.entry:
                    entries[parcel.id] = _merge_entry(db, entries.get(parcel.id), parcel.entry)
            except sqlite3.IntegrityError:
                raise DecisionsError(f"{parcel.id} has a uid that belongs to another") from None
    gained = {one: len(own) - len(had_verdicts.get(one, ())) for one, own in verdicts.items()}
    known = {uid for p in parcels for uid in p.verdicts if uid in had_verdicts.get(p.id, ())}
    return CloneImport(
        verdicts=sum(gained.values()),
        entries=len(entries) - len(had_entries),
        changes=sum(len(entries[e.id].changes) - len(e.changes) for e in had_entries.values()),
        unchanged=len(known) + len({p.id for p in parcels if p.entry and p.id in had_entries}),
        waiting=tuple(sorted({one for one in gained if gained[one]} - set(all_ids(ws)))),
    )


def import_file(ws: Workspace, path: str) -> CloneImport:
    """Adds what an export has and this clone lacks: all of it, or nothing. `-` is stdin."""
    try:
        parcels = _parcels(_read(path))
        return _store(ws, parcels) if parcels else CloneImport()
    except StoreError:
        raise
    except DecisionsError as error:
        source = "standard input" if path == "-" else path
        raise DecisionsError(f"nothing was imported from {source}: {error}") from None
