"""The decisions that govern a path: by the files of their commits, their areas or their text."""

import os
import stat
from collections.abc import Callable, Collection, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.recall.features import ChangedFile, InArea, Signal
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.changes import changed_under, watchers
from neuro_decisions.store.index.mentions import links_from
from neuro_decisions.store.index.records import areas, has_citations

LARGEST_FILE = 1 << 20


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


def path_signals(
    ws: Workspace, paths: Collection[str], read: Callable[[str], str] | None = None
) -> tuple[list[Signal], set[str]]:
    """The signals, whose `term` is the path, and the decisions overridden at all of these paths.

    With `read`, which gives a file's text, also the decision files that name something in it.
    """
    signals = _by_commit(ws, paths) + _by_area(ws, paths) if paths else []
    if paths and has_citations(ws.index):
        from neuro_decisions.recall.signals import by_citation

        signals += by_citation.cited_path_signals(ws, paths)
        if read:
            signals += (s for p in paths for s in by_citation.cited_name_signals(ws, p, read(p)))
    overridden = _overridden(ws, signals) if signals else ()
    if not overridden:
        return signals, set()
    kept = [signal for signal in signals if (signal.decision, signal.term) not in overridden]
    return kept, {decision for decision, _ in overridden} - {signal.decision for signal in kept}


def files_under(ws: Workspace, folder: str) -> list[str]:
    """The files in a folder ('' for the root): those at HEAD, and those a decision once changed."""
    prefix = f"{folder}/" if folder else ""
    return list({*ws.tree.starting_with(prefix), *changed_under(ws.index, prefix)})


def on_disk(ws: Workspace, path: str) -> str:
    """Empty for what is no plain file, or is too large."""
    full = os.path.join(ws.repo.root or ws.repo.git_dir, path)
    try:
        found = os.lstat(full)
        if not stat.S_ISREG(found.st_mode) or found.st_size > LARGEST_FILE:
            return ""
        with open(full, "rb") as file:
            return file.read().decode("utf-8", "replace")
    except (OSError, ValueError):
        return ""
