"""Which decisions govern each of many paths."""

from collections.abc import Collection

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision, title_of
from neuro_decisions.model.identity import SCHEME
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import Signal
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.status.lookup import load


def governing(ws: Workspace, paths: Collection[str]) -> dict[str, list[Decision]]:
    """The decisions in force for each path from the root, the best first."""
    signals, _ = path_signals(ws, set(paths))
    known = {
        d.id: d for d in load(ws, (signal.decision for signal in signals)) if d.status in IN_FORCE
    }
    at: dict[str, list[Signal]] = {path: [] for path in paths}
    for signal in signals:
        if signal.decision in known:
            at[signal.term].append(signal)
    return {
        path: [known[found.decision] for found in ranking.candidates(own)]
        for path, own in at.items()
    }


def governed_by(ws: Workspace, paths: Collection[str]) -> dict[str, list[Decision]]:
    """The same for paths that may be absolute, each under its name as it was given."""
    inside = {path: ws.from_root(path) for path in paths}
    found = governing(ws, set(inside.values()))
    return {path: found[at] for path, at in inside.items()}


def citation(decision: Decision) -> dict[str, str]:
    return {
        "uri": SCHEME + decision.id,
        "id": decision.id,
        "title": title_of(decision),
        "status": decision.status,
    }
