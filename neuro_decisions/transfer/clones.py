"""Moving what git does not carry, the verdicts and the journal, to another clone."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.journal.wording import EntryTree
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.journal import Entry
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import counted, decoded
from neuro_decisions.status.file_ids import ever_named
from neuro_decisions.store.local.rows import (
    Row,
    read_approvals,
    read_entries,
    read_suggestions,
    read_verdicts,
)
from neuro_decisions.store.local.status_db import reading, writing
from neuro_decisions.store.local.writer import Writer
from neuro_decisions.store.sql import IntegrityError
from neuro_decisions.transfer import export_format
from neuro_decisions.transfer.export_format import Parcel

LARGEST_FILE = 256 * 2**20


class CloneImport(NamedTuple):
    verdicts: int = 0
    entries: int = 0
    changes: int = 0  # to entries that were here: completed, abandoned, reopened or promoted
    unchanged: int = 0  # verdicts and entries that were here
    waiting: tuple[str, ...] = ()  # the decisions with new verdicts that HEAD does not reach
    suggestions: int = 0  # that are new here, or were dismissed there
    approvals: int = 0  # that can now be undone here too

    def to_json(self) -> dict[str, object]:
        return self._asdict()

    def text(self) -> str:
        if not any(self):
            return "Nothing to import: it holds no verdicts and no journal."
        entries = f"{self.entries:,} journal {'entry' if self.entries == 1 else 'entries'}"
        lines = [f"Imported {counted(self.verdicts, 'verdict')} and {entries}."]
        if self.suggestions:
            lines.append(f"{counted(self.suggestions, 'suggestion')} came, or had been dismissed.")
        if self.approvals:
            lines.append(f"{counted(self.approvals, 'approval')} can now be undone here too.")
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
    """Each decision with its verdicts, suggestions and approval.

    A `whole` export goes on, in the same shape, with the decisions that have verdicts here but
    that HEAD does not reach, and with the journal.
    """
    with reading(ws.repo.status_folder) as db:
        verdicts, suggestions = (read_verdicts(db), read_suggestions(db)) if db else ({}, {})
        approvals = read_approvals(db) if db else {}
    shapes = {decision.id: decision.to_json() for decision in decisions}
    entries = logbook.read(ws) if whole else {}
    unknown = dict.fromkeys(("status", "source", "rationale"))
    for absent in sorted({*verdicts, *suggestions, *approvals} - shapes.keys()) if whole else ():
        shapes[absent] = Decision(absent, "", "", "").to_json() | unknown
    outline = EntryTree(entries)
    shapes |= {one: logbook.as_decision(entry, outline).to_json() for one, entry in entries.items()}
    parcels = [
        Parcel(
            one,
            verdicts.get(one, {}),
            entries.get(one),
            suggestions.get(one, ()),
            approvals.get(one),
        )
        for one in shapes
    ]
    version = export_format.format_for(row for p in parcels for row in p.verdicts.values())
    stamp = {"export": {"format": version, "records": len(shapes)}}
    return [shapes[parcel.id] | export_format.pack(parcel) | stamp for parcel in parcels]


def _read(path: str) -> str:
    try:
        with sys.stdin.buffer if path == "-" else Path(path).open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DecisionsError(f"it cannot be read ({error.strerror})") from None
    if len(raw) > LARGEST_FILE:
        raise DecisionsError(f"it is larger than {LARGEST_FILE >> 20} MiB")
    try:
        return decoded(raw)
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
    return [p for p in parcels if p.verdicts or p.entry or p.suggestions or p.approval]


def _merge_verdicts(writer: Writer, ours: dict[str, Row], parcel: Parcel) -> dict[str, Row]:
    both = parcel.verdicts | ours
    if len(both) == len(ours):
        return ours
    dates = {uid: verdict["date"] for uid, verdict in both.items()}
    merged = {
        uid: both[uid] for uid in export_format.interleave([*ours], [*parcel.verdicts], dates)
    }
    writer.replace_verdicts(parcel.id, merged.values())
    return merged


def _merge_entry(writer: Writer, ours: Entry | None, theirs: Entry) -> Entry:
    if ours is None:
        ours = theirs._replace(changes=())
        writer.add_entry(ours)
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
    writer.replace_marks(merged)
    return merged


def _merge_suggestions(writer: Writer, theirs: Sequence[Suggestion]) -> int:
    """One that either clone dismissed stays dismissed. Returns how many were news."""
    ours = {one.uid: one for made in read_suggestions(writer.connection).values() for one in made}
    news = [
        ours.get(one.uid, one)._replace(dismissed=one.dismissed)
        for one in theirs
        if one.uid not in ours or (one.dismissed and not ours[one.uid].dismissed)
    ]
    writer.put_suggestions(news)
    return len(news)


def _merge_approvals(writer: Writer, parcels: Sequence[Parcel]) -> int:
    """This clone's own stay. Returns how many were news."""
    ours = read_approvals(writer.connection)
    news = {p.id: p.approval for p in parcels if p.approval and p.id not in ours}
    for decision, approval in news.items():
        writer.put_approval(decision, *approval)
    return len(news)


def _store(ws: Workspace, parcels: Sequence[Parcel]) -> CloneImport:
    with writing(ws.repo.status_folder) as writer:
        had_verdicts, had_entries = (
            read_verdicts(writer.connection),
            read_entries(writer.connection),
        )
        verdicts, entries = dict(had_verdicts), dict(had_entries)
        for parcel in parcels:
            try:
                verdicts[parcel.id] = _merge_verdicts(writer, verdicts.get(parcel.id, {}), parcel)
                if parcel.entry:
                    entries[parcel.id] = _merge_entry(writer, entries.get(parcel.id), parcel.entry)
            except IntegrityError:
                raise DecisionsError(f"{parcel.id} has a uid that belongs to another") from None
        suggestions = _merge_suggestions(writer, [s for p in parcels for s in p.suggestions])
        approvals = _merge_approvals(writer, parcels)
    gained = {one: len(own) - len(had_verdicts.get(one, ())) for one, own in verdicts.items()}
    known = {uid for p in parcels for uid in p.verdicts if uid in had_verdicts.get(p.id, ())}
    return CloneImport(
        verdicts=sum(gained.values()),
        entries=len(entries) - len(had_entries),
        changes=sum(len(entries[e.id].changes) - len(e.changes) for e in had_entries.values()),
        unchanged=len(known) + len({p.id for p in parcels if p.entry and p.id in had_entries}),
        waiting=tuple(sorted(d for d in gained if gained[d] and not ever_named(ws, d))),
        suggestions=suggestions,
        approvals=approvals,
    )


def _named(path: str) -> str:
    return "standard input" if path == "-" else path


@contextlib.contextmanager
def _importing(path: str) -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise
    except DecisionsError as error:
        raise DecisionsError(f"nothing was imported from {_named(path)}: {error}") from None


def read_parcels(path: str, warn: Callable[[str], object]) -> list[Parcel]:
    """`-` is stdin, which cannot be read again, so this comes before the request."""
    with _importing(path):
        text = _read(path)
        if not text.strip():
            warn(f"{_named(path)} is empty: the export failed, or its clone has no decisions")
        return _parcels(text)


def import_parcels(ws: Workspace, path: str, parcels: Sequence[Parcel]) -> CloneImport:
    """Adds what an export has and this clone lacks: all of it, or nothing."""
    with _importing(path):
        return _store(ws, parcels) if parcels else CloneImport()
