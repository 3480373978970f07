"""Where decisions, or the links between them, disagree. Nothing here settles anything."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.model.citations import CLOSED_LINKS, looks_like_decision
from neuro_decisions.model.decision import (
    DEPRECATED,
    IN_FORCE,
    INVALIDATED,
    PROPOSED,
    SUPERSEDED,
    Decision,
    cite,
)
from neuro_decisions.model.globs import matches
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.keys import fold
from neuro_decisions.model.links import SUPERSEDED_BY, Edge, cycles
from neuro_decisions.model.statements import INVALIDATES, SUPERSEDES
from neuro_decisions.model.text import shorten

_ONE_WAY = (SUPERSEDES, "overrides", "constrains", "motivates", "implements", "derives_from")
_WITHDRAWN = (INVALIDATED, DEPRECATED)
_RETIRED = (*_WITHDRAWN, SUPERSEDED)


class Conflict(NamedTuple):
    kind: str
    decisions: tuple[str, ...]
    message: str
    citations: tuple[str, ...]
    # What to say beside each decision that it casts doubt on. These hold ids, and no one's words.
    flags: tuple[tuple[str, str], ...] = ()

    def to_json(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "decisions": list(self.decisions),
            "message": self.message,
            "citations": list(self.citations),
        }


def _listed(ids: Sequence[str]) -> str:
    named = [*ids[:3], f"{len(ids) - 3} more"] if len(ids) > 4 else ids
    return " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))


def _cited(edges: Sequence[Edge]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(edge.citation for edge in edges))


def _replacements(edges: Sequence[Edge], status: Mapping[str, str]) -> dict[str, list[Edge]]:
    found: dict[str, list[Edge]] = {}
    for edge in edges:
        live = status.get(edge.source or "") in IN_FORCE and edge.source != edge.target
        if edge.type == SUPERSEDES and edge.resolved and live:
            found.setdefault(edge.target, []).append(edge)
    return found


def _doubles(edges: Sequence[Edge], status: Mapping[str, str]) -> Iterator[Conflict]:
    for old, rivals in _replacements(edges, status).items():
        ids = [edge.source or "" for edge in rivals]
        if len(ids) > 1:
            message = f"{_listed(ids)} are in force, and each supersedes {old}"
            flags = tuple((one, f"{ids[one == ids[0]]} also supersedes {old}") for one in ids)
            yield Conflict("double_supersession", (*ids, old), message, _cited(rivals), flags)


def _cycles(edges: Sequence[Edge], status: Mapping[str, str]) -> Iterator[Conflict]:
    for kind in _ONE_WAY:
        # Every decision in a ring of supersessions is SUPERSEDED, which is just the trouble.
        ignored = _WITHDRAWN if kind == SUPERSEDES else _RETIRED
        typed = (edge for edge in edges if edge.type == kind and edge.resolved)
        for ring in cycles([e for e in typed if e.source and status[e.source] not in ignored]):
            ids = sorted({edge.target for edge in ring})
            message = f"the {kind} links of {_listed(ids)} form a cycle"
            flags = tuple((one, f"it is in a cycle of {kind} links") for one in ids)
            yield Conflict("cycle", tuple(ids), message, _cited(ring), flags)


def _dangles(edge: Edge) -> bool:
    if edge.source and edge.type in (*CLOSED_LINKS, SUPERSEDED_BY):
        return not edge.target.startswith(("http://", "https://", "#"))
    return looks_like_decision(edge.target, strictly=edge.type in ("derives_from", "affects"))


def _dangling(edges: Sequence[Edge], status: Mapping[str, str]) -> Iterator[Conflict]:
    for edge in edges:
        matters = edge.type == SUPERSEDED_BY or status.get(edge.source or "") not in _RETIRED
        if not (edge.resolved or edge.foreign) and matters and _dangles(edge):
            trouble = "names more than one decision" if edge.ambiguous else "names no decision"
            if qualified(edge.target):
                trouble += " that has been pulled"
            message = f"{edge.source or edge.citation} {edge.type} '{edge.target}', which {trouble}"
            ids = (edge.source,) if edge.source else ()
            flags = tuple((one, f"its {edge.type} link {trouble}") for one in ids)
            yield Conflict("dangling_link", ids, message, (edge.citation,), flags)


def _retired_constraints(edges: Sequence[Edge], status: Mapping[str, str]) -> Iterator[Conflict]:
    heirs = _replacements(edges, status)
    limits = [edge for edge in edges if edge.type == "constrains" and edge.resolved]
    pairs = {(edge.source, edge.target) for edge in limits}
    for edge in limits:
        source, target = edge.source or "", edge.target
        taken_over = any(
            heir.source == target or (heir.source, target) in pairs
            for heir in heirs.get(source, ())
        )
        holds = status[target] in (*IN_FORCE, PROPOSED)
        if holds and status.get(source) in _RETIRED and not taken_over:
            clause = f"is constrained by {source}, which is {status[source]}"
            ids, flags = (target, source), ((target, f"it {clause}"),)
            yield Conflict("retired_constraint", ids, f"{target} {clause}", (edge.citation,), flags)


def foreign_retirements(edges: Sequence[Edge], status: Mapping[str, str]) -> Iterator[Conflict]:
    """Only its own repository can retire a decision. Once that has, the link is no conflict."""
    for edge in edges:
        other = edge.foreign
        stands = not edge.source or status.get(edge.source) in IN_FORCE
        if other and other.status in IN_FORCE and edge.type in (SUPERSEDES, INVALIDATES) and stands:
            who, theirs = edge.source or edge.citation, other.reference
            limit = f"which only {other.repository} can retire"
            flags = [(theirs, f"{who} {edge.type} it, but only {other.repository} can retire it")]
            flags += [(who, f"it {edge.type} {theirs}, {limit}")] if edge.source else []
            ids = tuple(one for one, _ in reversed(flags))
            message = f"{who} {edge.type} {theirs}, {limit}; it is still in force"
            yield Conflict("foreign_retirement", ids, message, (edge.citation,), tuple(flags))


def link_conflicts(edges: Sequence[Edge], status: Mapping[str, str]) -> list[Conflict]:
    """`status` is that of each decision at either end of an edge."""
    finders = (_doubles, _cycles, _dangling, _retired_constraints, foreign_retirements)
    return [conflict for finder in finders for conflict in finder(edges, status)]


def _governs(one: Decision, other: Decision) -> bool:
    return any(matches(glob, path) for glob in one.areas for path in (*other.areas, *other.files))


def _share_a_subject(one: Decision, other: Decision) -> bool:
    shared = set(map(fold, one.subjects)) & set(map(fold, other.subjects))
    return bool(shared) or _governs(one, other) or _governs(other, one)


def _is_deliberate(one: Decision, other: Decision) -> bool:
    return any(to == other.id and kind in ("overrides", "supersedes") for kind, to in one.links)


def contradiction(chooser: Decision, rejecter: Decision, option: str) -> Iterator[Conflict]:
    """The conflict, if it is one, when a decision in force chooses what another rejected."""
    deliberate = _is_deliberate(chooser, rejecter) or _is_deliberate(rejecter, chooser)
    if not deliberate and _share_a_subject(chooser, rejecter):
        yield Conflict(
            "rejected_choice",
            (chooser.id, rejecter.id),
            f"{chooser.id} chooses '{shorten(option, 80)}', which {rejecter.id} rejected",
            (cite(chooser.commit, chooser.path), cite(rejecter.commit, rejecter.path)),
            (
                (chooser.id, f"it chooses what {rejecter.id} rejected"),
                (rejecter.id, f"{chooser.id} chooses what it rejected"),
            ),
        )
