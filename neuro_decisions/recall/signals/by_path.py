"""The decisions that govern a path: by the files of their commits, or by their areas."""

from collections.abc import Collection, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.recall.features import ChangedFile, InArea, Signal
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.changes import changed_under, watchers
from neuro_decisions.store.index.mentions import links_from
from neuro_decisions.store.index.records import areas


def _by_commit(ws: Workspace, paths: Collection[str]) -> list[Signal]:
    names = ws.tree.former_names(paths)
    rows: dict[str, list[tuple[str, int, int, int]]] = {}
    for name, decision, level, (breadth, intent) in watchers(ws.index, names):
        rows.setdefault(names[name], []).append((decision, level, breadth, intent))
    signals = []
    for path, own in rows.items():
        sharing, because = len({row[0] for row in own}), f"its commit changed {path}"
        signals += [
            Signal(d, ChangedFile(sharing, n, intent), path, because, level)
            for d, level, n, intent in own
        ]
    return signals


def _by_area(ws: Workspace, paths: Collection[str]) -> list[Signal]:
    rows: dict[str, list[tuple[str, str, int, int]]] = {}
    for decision, glob, level in areas(ws.index):
        prefix = literal_prefix(glob)
        for path in paths:
            if path.startswith(prefix) and matches(glob, path):
                rows.setdefault(path, []).append((decision, glob, len(prefix), level))
    signals = []
    for path, own in rows.items():
        sharing = len({row[0] for row in own})
        signals += [
            Signal(d, InArea(literal, sharing), path, f"its area {glob} covers {path}", level)
            for d, glob, literal, level in own
        ]
    return signals


def _overridden(ws: Workspace, signals: Sequence[Signal]) -> set[tuple[str, str]]:
    """Each decision and path where another decision in force overrides it."""
    links = links_from(ws.index, {signal.decision for signal in signals})
    edges = {(a, b) for _, a, kind, _, b, _ in links if kind == "overrides" and a and b and a != b}
    holding = in_force(ws, {holder for holder, _ in edges}) if edges else ()
    return {
        (broader, signal.term)
        for holder, broader in edges
        # Two that override each other are a conflict to show, not a reason to hide both.
        if holder in holding and (broader, holder) not in edges
        for signal in signals
        if signal.decision == holder
    }


def path_signals(ws: Workspace, paths: Collection[str]) -> tuple[list[Signal], set[str]]:
    """The signals, whose `term` is the path, and the decisions overridden at all of these paths."""
    signals = _by_commit(ws, paths) + _by_area(ws, paths) if paths else []
    overridden = _overridden(ws, signals) if signals else ()
    if not overridden:
        return signals, set()
    kept = [signal for signal in signals if (signal.decision, signal.term) not in overridden]
    return kept, {decision for decision, _ in overridden} - {signal.decision for signal in kept}


def files_under(ws: Workspace, folder: str) -> list[str]:
    """The files in a folder ('' for the root): those at HEAD, and those a decision once changed."""
    prefix = f"{folder}/" if folder else ""
    return list({*ws.tree.starting_with(prefix), *changed_under(ws.index, prefix)})
