"""The first look, which is all that most edits get."""

from collections.abc import Collection

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.store.index.changes import guarding


def decided(ws: Workspace, paths: Collection[str]) -> set[str]:
    return {signal.term for signal in path_signals(ws, paths)[0]}


def at_stake(ws: Workspace, paths: Collection[str]) -> set[str]:
    """Those that may have a decision, or be under a guard."""
    found = decided(ws, paths)
    if guarding(ws.index, rest := [path for path in paths if path not in found]):
        found.update(path for path in rest if len(rest) == 1 or guarding(ws.index, [path]))
    return found
