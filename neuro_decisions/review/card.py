"""A decision at a glance: the summary that `show` opens with."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.adr.markdown import opening
from neuro_decisions.graph import conflicts, traversal
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import (
    ACTIVE,
    IN_FORCE,
    PROPOSED,
    STATUSES,
    SUPERSEDED,
    Decision,
    cite,
    title_of,
)
from neuro_decisions.model.links import Edge, ends
from neuro_decisions.model.text import shorten
from neuro_decisions.status import lookup

_LONGEST_REASON = 600
_DONE_TO_IT = {"supersedes": "superseded", "overrides": "overridden", "constrains": "constrained"}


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
    if stated := re.search(r"(?i)\b(not )?because\b:? +((of )?.+)", decision.rationale):
        if not (stated[1] or stated[3]):
            return stated[2]
        # What follows "because of" or "not because" is no reason without the start of its sentence.
        lead = re.split(r"[.!?] | — ", decision.rationale[: stated.start()])[-1]
        return lead + stated[0]
    if decision.path is None:
        return decision.rationale.partition(" — ")[2] if decision.source == "trailer" else ""
    context = opening(dict(decision.details).get("Context", ""))
    return context or decision.rationale.removeprefix(title_of(decision)).removeprefix(" — ")


def card(ws: Workspace, decision: Decision) -> Card:
    edges = traversal.edges_near(ws, [decision.id])
    others = {other.id: other for other in lookup.load(ws, ends(edges))}
    others |= {edge.target: edge.foreign for edge in edges if edge.foreign}
    return card_from(decision, edges, others, conflicts.conflicts_of(ws, [decision]))


def card_from(
    decision: Decision,
    edges: Sequence[Edge],
    others: Mapping[str, Decision],
    troubles: Iterable[Conflict],
) -> Card:
    """`others` are the decisions at the ends of `edges`, by their references."""
    own = decision.reference
    names = {one: f"{one} {title_of(other)}" for one, other in others.items()}

    def outgoing(kind: str) -> list[str]:
        found = (edge for edge in edges if edge.type == kind and edge.source == own)
        return [names.get(edge.target, edge.target) for edge in found]

    def incoming(kind: str, statuses: Collection[str] = STATUSES) -> list[str]:
        """A commit that states no decision counts as ACTIVE."""
        found = (edge for edge in edges if edge.type == kind and edge.target == own)
        return [
            names.get(edge.source or "", edge.citation)
            for edge in found
            if (others[edge.source].status if edge.source else ACTIVE) in statuses
        ]

    details = dict(decision.details) if decision.path else {}
    sources = [cite(decision.commit, decision.path)] if decision.commit or decision.path else []
    sources += [*outgoing("derives_from"), *incoming("motivates")]
    sources += [f"inferred: {details['Inferred']}"] if "Inferred" in details else []
    was_accepted = decision.path and decision.status in (*IN_FORCE, SUPERSEDED)
    approvers = details.get("Approved by") or (decision.author if was_accepted else None)
    remarks = []
    for kind, done in _DONE_TO_IT.items():
        if kind != "supersedes" or decision.status == SUPERSEDED:
            # A successor that was retired in its turn brings nothing back.
            binding = {*STATUSES} - {PROPOSED} if kind == "supersedes" else IN_FORCE
            remarks += [f"{done} by {name}" for name in incoming(kind, binding)]
        remarks += [f"would be {done} by the proposal {n}" for n in incoming(kind, [PROPOSED])]
    return Card(
        chosen_because=tuple(filter(None, [shorten(_reason(decision), _LONGEST_REASON)])),
        alternatives=decision.rejected,
        affects=(*outgoing("affects"), *decision.areas),
        motivated=tuple(outgoing("motivates")),
        sources=tuple(sources),
        approved_by=tuple(filter(None, [approvers])),
        status=(decision.status, *remarks),
        conflicts=tuple(found.message for found in troubles),
    )
