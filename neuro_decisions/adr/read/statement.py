"""A decision file as the index holds it."""

from datetime import UTC, datetime

from neuro_decisions.adr.locations import name_of
from neuro_decisions.adr.read.parse import Adr
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.statements import Record, Reference
from neuro_decisions.model.subjects import LONGEST_SUBJECT, backticked_symbols, unique
from neuro_decisions.model.text import storable


def _aliases(adr: Adr) -> tuple[str, ...]:
    stem = name_of(adr.path)
    declared = adr.declared_id or ""
    if declared.isdecimal() and len(declared) <= 6:
        declared = f"ADR-{int(declared)}"
    number = "" if adr.number is None else f"ADR-{adr.number}"
    # A name of digits alone would be taken for the start of an id.
    names = (number, declared[:LONGEST_SUBJECT], adr.path, "" if stem.isalnum() else stem)
    return unique(map(storable, names))


def record_of(adr: Adr) -> Record:
    return Record(
        id=decision_id(adr.path),
        source="adr",
        rationale=adr.rationale,
        stated=tuple(name for name in adr.subjects if len(name) <= LONGEST_SUBJECT),
        mentioned=backticked_symbols(adr.rationale),
        rejected=adr.rejected,
        details=(("Title", adr.title), *adr.details),
        aliases=_aliases(adr),
        author=", ".join(adr.deciders) or None,
        date=adr.date,
        path=adr.path,
        status=adr.status,
        areas=adr.areas,
        guards=adr.guards,
        applies_to=adr.applies_to,
        cited=adr.cited,
        made_from=adr.made_from,
    )


def references_of(adr: Adr) -> list[Reference]:
    holder = decision_id(adr.path)
    return [Reference(link.type, storable(link.to), holder) for link in adr.links]


def level_of(adr: Adr) -> int:
    """Its place among commits, when the new are ranked over the old."""
    try:
        return int(datetime.fromisoformat(adr.date or "").replace(tzinfo=UTC).timestamp())
    except ValueError:
        return 0
