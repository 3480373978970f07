"""All that is known of one decision, or of one journal entry."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.errors import UnknownDecision
from neuro_decisions.following.catalogue import meant
from neuro_decisions.following.faults import why_unknown
from neuro_decisions.graph.conflicts import conflicts_abroad
from neuro_decisions.graph.traversal import edges_abroad
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.journal.wording import EntryTree
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.journal import Entry
from neuro_decisions.model.links import Edge, ends
from neuro_decisions.review.card import Card, card, card_from
from neuro_decisions.review.evidence import culprits, stale_diff, with_evidence
from neuro_decisions.status import lookup
from neuro_decisions.status.moments import Moment, history


class Shown(NamedTuple):
    decision: Decision
    card: Card
    history: list[Moment]
    diff: list[FileDiff]
    culprits: Sequence[str] = ()
    entry: Entry | None = None  # when it is one of the journal's
    children: Sequence[Entry] = ()  # the entries that were logged under it

    def to_json(self) -> dict[str, object]:
        return self.decision.to_json() | {
            "card": self.card.to_json(),
            "history": [moment.to_json() for moment in self.history],
            "diff": [file.to_json() for file in self.diff],
            "entry": self.entry.to_json() if self.entry else None,
            "children": [child.to_json() for child in self.children],
        }


def _followed(ws: Workspace, reference: str) -> Shown:
    if not (decision := meant(ws, [reference]).get(reference)):
        raise UnknownDecision(f"'{reference}' {why_unknown(ws, reference)}, or use --hub")
    name, abroad = decision.reference, edges_abroad(ws)
    edges = [edge for edge in abroad if edge.target == name]
    others = {other.id: other for other in lookup.load(ws, ends(edges))}
    edges += (Edge(name, kind, to, False) for kind, to in decision.links)
    troubles = (one for one in conflicts_abroad(ws, abroad) if name in one.decisions)
    return Shown(decision, card_from(decision, edges, others, troubles), [], [])


def show(ws: Workspace, reference: str, *, full: bool = False) -> Shown:
    """`full` keeps the hunks that do not bear on the decision."""
    if qualified(reference):
        return _followed(ws, reference)
    named, entries = logbook.entry_named(ws, reference), logbook.read(ws)
    outline = EntryTree(entries)
    if named:
        entry = entries[named]
        decision = logbook.as_decision(entry, outline)
        below = "\n".join(
            f"{e.id}  {e.edge_type} {e.node_type} ({e.status}): {e.title}"
            for e in outline.children(named)
        )
        if below:
            decision = decision._replace(details=(*decision.details, ("Under it", below)))
        empty = Card._make(() for _ in Card._fields)
        summary = empty._replace(alternatives=decision.rejected, status=(decision.status,))
        shown = Shown(decision, summary, logbook.history(entry), [], entry=entry)
    else:
        decision = with_evidence(ws, lookup.get(ws, reference))
        diff = stale_diff(ws, decision, full=full)
        shown = Shown(
            decision, card(ws, decision), history(ws, decision), diff, culprits(ws, decision)
        )
    return shown._replace(children=outline.children(decision.id))
