"""The journal: working memory that stays in this clone, and is never recalled or injected."""

import secrets

from neuro_decisions.errors import UnknownDecision
from neuro_decisions.git import refs
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import wording
from neuro_decisions.model import journal as rules
from neuro_decisions.model.decision import DEPRECATED, PROPOSED, Decision, Link
from neuro_decisions.model.identity import ID_LENGTH, bare_reference, decision_id, is_id_prefix
from neuro_decisions.model.journal import ABANDONED, ACTIVE, PROMOTED, Entry, Mark
from neuro_decisions.model.statements import Record
from neuro_decisions.model.text import printable, shorten, storable
from neuro_decisions.status import lookup
from neuro_decisions.status.file_ids import ever_named, todays_ids
from neuro_decisions.status.moments import Moment
from neuro_decisions.status.recording import signature
from neuro_decisions.store.index.fulltext import search_among
from neuro_decisions.store.index.records import decisions_named, present
from neuro_decisions.store.local import rows as rows
from neuro_decisions.store.local.status_db import reading, writing


def entry_named(ws: Workspace, reference: str) -> str | None:
    """The id of the entry that a reference means, or None if it means no entry."""
    bare = bare_reference(reference)
    if not is_id_prefix(bare):
        return None
    with reading(ws.repo.status_folder) as db:
        ids = rows.ids_starting(db, bare) if db else []
    if ids and len(named := ids + decisions_named(ws.index, bare)) > 1:
        raise UnknownDecision(
            f"'{bare}' is ambiguous: it could be {', '.join(named[:5])}. Use one of those."
        )
    return ids[0] if ids else None


def _resolve(ws: Workspace, reference: str) -> str:
    if found := entry_named(ws, reference):
        return found
    raise UnknownDecision(
        f"the journal has no entry '{shorten(reference, 80)}'; `neuro-decisions log` lists them"
    )


def read(ws: Workspace, only: str | None = None) -> dict[str, Entry]:
    """The entries by id, the oldest first."""
    with reading(ws.repo.status_folder) as db:
        entries = rows.read_entries(db, only) if db else {}
    became = {}
    for entry in entries.values():
        if entry.node_type == "decision":
            files = [change.note for change in entry.changes if change.kind == PROMOTED]
            became[entry.id] = [
                *todays_ids(ws, files).values(),
                decision_id(wording.rationale(entry)),
            ]
    here = present(ws.index, {decision for ids in became.values() for decision in ids})
    for one, ids in became.items():
        if promoted := [decision for decision in ids if decision in here]:
            entries[one] = entries[one]._replace(promoted_to=promoted[-1])
    return entries


def get(ws: Workspace, reference: str) -> Entry:
    found = _resolve(ws, reference)
    return read(ws, found)[found]


def search(entries: list[Entry], text: str, *, any_word: bool = False) -> list[Entry]:
    """Those with every word of `text`, or with any, the best first."""
    # An index in status.db would be derived data in the one file that cannot be rebuilt.
    records = []
    for entry in entries:
        words = (entry.description, *(change.note for change in entry.changes))
        records.append(Record(entry.id, "journal", entry.title, rejected=words))
    return [entries[place] for place in search_among(records, text, any_word=any_word)]


def find(
    ws: Workspace, text: str = "", *, node_type: str | None = None, status: str | None = None
) -> list[Entry]:
    """The best matches first; with no text, the newest first."""
    entries = [
        entry
        for entry in read(ws).values()
        if node_type in (None, entry.node_type) and status in (None, entry.status)
    ]
    if not text.strip():
        return entries[::-1]
    return search(entries, text) or search(entries, text, any_word=True)


def _change(ws: Workspace, kind: str, note: str) -> Mark:
    note = rules.checked_text("note", note.strip())
    return Mark(secrets.token_hex(16), kind, note, *signature(ws.repo))


def _parent(ws: Workspace, reference: str) -> str:
    if found := entry_named(ws, reference):
        return found
    bare = storable(bare_reference(reference))
    if not ever_named(ws, bare):
        raise UnknownDecision(
            f"the parent '{shorten(reference, 80)}' is neither a journal entry nor a decision "
            "reachable from HEAD; give the id of one, or four or more of its first characters"
        )
    return lookup.resolve(ws, reference)


def log(
    ws: Workspace,
    node_type: str,
    title: str,
    description: str = "",
    *,
    confidence: int | None = None,
    parent: str | None = None,
    edge_type: str = "leads_to",
    status: str = ACTIVE,
) -> Entry:
    """Adds an entry, under `parent` if one is given: another entry, or any decision."""
    rules.one_of("edge_type", edge_type, rules.EDGE_TYPES)
    rules.one_of("status", status, rules.STATES)
    branch = refs.branch(ws.repo)
    entry = Entry(
        secrets.token_hex(ID_LENGTH // 2),
        node_type,
        " ".join(title.split()),
        description.strip(),
        confidence,
        _parent(ws, parent) if parent else None,
        edge_type if parent or edge_type != "leads_to" else None,
        *signature(ws.repo),
        ws.repo.head,
        branch and printable(branch),
        () if status == ACTIVE else (_change(ws, status, ""),),
    )
    rules.check(entry)
    with writing(ws.repo.status_folder) as writer:
        writer.add_entry(entry)
    return entry


def record(ws: Workspace, entry: str, kind: str, note: str) -> None:
    change = _change(ws, kind, note)
    with writing(ws.repo.status_folder) as writer:
        writer.add_marks(entry, [change])


def mark(ws: Workspace, reference: str, status: str, note: str = "") -> Entry:
    """Completes an entry, abandons it, or makes it active again."""
    entry = get(ws, reference)
    rules.one_of("status", status, rules.STATES)
    if status != entry.status or note.strip() not in ("", entry.note):
        record(ws, entry.id, status, note)
    return get(ws, entry.id)


def as_decision(entry: Entry, outline: wording.EntryTree) -> Decision:
    """In a decision's shape. Like a proposal, it is not in force."""
    details = {
        "Type": entry.node_type,
        "State": entry.status,
        "Confidence": "" if entry.confidence is None else str(entry.confidence),
        "Promoted to": entry.promoted_to,
    }
    return Decision(
        id=entry.id,
        status=DEPRECATED if entry.status == ABANDONED else PROPOSED,
        source="journal",
        rationale=wording.rationale(entry),
        rejected=tuple(map(wording.alternative, outline.turned_down(entry))),
        author=entry.author or None,
        date=entry.date,
        links=(Link("derives_from", entry.parent_id),) if entry.parent_id else (),
        details=tuple((key, value) for key, value in details.items() if value),
    )


def history(entry: Entry) -> list[Moment]:
    place = f" on {entry.branch}" if entry.branch else ""
    moments = [Moment("logged", f"logged{place}", entry.date, entry.author or None, local=True)]
    for _, kind, note, author, date in entry.changes:
        event = "reopened" if kind == ACTIVE else kind
        text = f"{event}{' to' if kind == PROMOTED else ':'} {note}" if note else event
        moments.append(Moment(event, text, date, author or None, reason=note or None, local=True))
    return moments
