"""Which decisions govern each of many paths."""

from __future__ import annotations

from collections.abc import Collection

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.identity import SCHEME
from neuro_decisions.model.titles import title_of
from neuro_decisions.recall import ranking
from neuro_decisions.recall.signals.by_path import path_hits
from neuro_decisions.status.lookup import load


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
