"""Which decisions govern each of many paths."""

from __future__ import annotations

from collections.abc import Collection

from neuro_decisions.core.lookup import load
from neuro_decisions.core.path_hits import path_hits
from neuro_decisions.core.workspace import Workspace
from neuro_decisions.rules import ranking
from neuro_decisions.rules.identity import SCHEME
from neuro_decisions.rules.model import IN_FORCE, Decision
from neuro_decisions.rules.titles import title_of


def governed_by(ws: Workspace, paths: Collection[str]) -> dict[str, list[Decision]]:
    """The decisions in force for each path from the root, the best first."""
    hits, _ = path_hits(ws, set(paths))
    known = {d.id: d for d in load(ws, (hit.decision for hit in hits)) if d.status in IN_FORCE}
    at: dict[str, list[ranking.Hit]] = {path: [] for path in paths}
    for hit in hits:
        if hit.decision in known:
            at[hit.term].append(hit)
    return {
        path: [known[found.decision] for found in ranking.candidates(own)]
        for path, own in at.items()
    }


def citation(decision: Decision) -> dict[str, str]:
    return {
        "uri": SCHEME + decision.id,
        "id": decision.id,
        "title": title_of(decision),
        "status": decision.status,
    }
