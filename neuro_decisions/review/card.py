"""A decision at a glance: the summary that `show` opens with."""

import re
from typing import NamedTuple

from neuro_decisions.adr.markdown import opening
from neuro_decisions.graph import conflicts, traversal
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, SUPERSEDED, Decision, cite, title_of
from neuro_decisions.model.links import ends
from neuro_decisions.model.text import shorten
from neuro_decisions.status import lookup

_LONGEST_REASON = 600


class Card(NamedTuple):
    chosen_because: tuple[str, ...]
    alternatives: tuple[str, ...]
    affects: tuple[str, ...]
    motivated: tuple[str, ...]
    sources: tuple[str, ...]
    approved_by: tuple[str, ...]
    status: tuple[str, ...]
    conflicts: tuple[str, ...]

    def rows(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each label that has something under it."""
        labels = (name.replace("_", " ").capitalize() for name in self._fields)
        return [(label, lines) for label, lines in zip(labels, self, strict=True) if lines]

    def to_json(self) -> dict[str, object]:
        return {name: list(lines) for name, lines in self._asdict().items()}


def _reason(decision: Decision) -> str:
    """The words after "because"; failing those, a file's context or what follows a dash."""
    if stated := re.search(r"(?i)\bbecause\b:? +(.+)", decision.rationale):
        return stated[1]
    if decision.path is None:
        return decision.rationale.partition(" — ")[2] if decision.source == "trailer" else ""
    context = opening(dict(decision.details).get("Context", ""))
    return context or decision.rationale.removeprefix(title_of(decision)).removeprefix(" — ")


def card(ws: Workspace, decision: Decision) -> Card:
    edges = traversal.edges_near(ws, [decision.id])
    names = {other.id: f"{other.id} {title_of(other)}" for other in lookup.load(ws, ends(edges))}

    def outgoing(kind: str) -> list[str]:
        found = (edge for edge in edges if edge.type == kind and edge.source == decision.id)
        return [names.get(edge.target, edge.target) for edge in found]

    def incoming(kind: str) -> list[str]:
        found = (edge for edge in edges if edge.type == kind and edge.target == decision.id)
        return [names.get(edge.source or "", edge.citation) for edge in found]

    details = dict(decision.details) if decision.path else {}
    sources = [cite(decision.commit, decision.path)] if decision.commit or decision.path else []
    sources += [*outgoing("derives_from"), *incoming("motivates")]
    sources += [f"inferred: {details['Inferred']}"] if "Inferred" in details else []
    was_accepted = decision.path and decision.status in (*IN_FORCE, SUPERSEDED)
    approvers = details.get("Approved by") or (decision.author if was_accepted else None)
    successors = incoming("supersedes") if decision.status == SUPERSEDED else []
    remarks = [f"superseded by {name}" for name in successors]
    remarks += [f"overridden by {name}" for name in incoming("overrides")]
    remarks += [f"constrained by {name}" for name in incoming("constrains")]
    return Card(
        chosen_because=tuple(filter(None, [shorten(_reason(decision), _LONGEST_REASON)])),
        alternatives=decision.rejected,
        affects=(*outgoing("affects"), *decision.areas),
        motivated=tuple(outgoing("motivates")),
        sources=tuple(sources),
        approved_by=tuple(filter(None, [approvers])),
        status=(decision.status, *remarks),
        conflicts=tuple(found.message for found in conflicts.conflicts_of(ws, [decision])),
    )
