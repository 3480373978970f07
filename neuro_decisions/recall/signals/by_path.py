"""The decisions that govern a path: by the files of their commits, or by their areas."""

from __future__ import annotations

from neuro_decisions.recall.ranking import AREA, FILE, Hit, rarity
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.changes import changed_under, watchers
from neuro_decisions.store.index.mentions import links_from
from neuro_decisions.store.index.records import areas

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from neuro_decisions.index.workspace import Workspace


def _by_commit(ws: Workspace, paths: Collection[str]) -> list[Hit]:
    names = ws.tree.former_names(paths)
    rows: dict[str, list[tuple[str, int, int]]] = {}
    for name, decision, level, breadth in watchers(ws.index, names):
        rows.setdefault(names[name], []).append((decision, level, breadth))
    hits = []
    for path, own in rows.items():
        weight, because = rarity(len({row[0] for row in own})), f"its commit changed {path}"
        hits += [Hit(d, FILE, path, weight, because, level, breadth) for d, level, breadth in own]
    return hits


def _by_area(ws: Workspace, paths: Collection[str]) -> list[Hit]:
    hits = []
    for decision, glob, level in areas(ws.index):
        from neuro_decisions.model.globs import matches
        from neuro_decisions.model.paths import literal_prefix

        prefix = literal_prefix(glob)
        # The narrower the area, the more it has to say about a file in it.
        weight = 1 - rarity(len(prefix) + 2)
        hits += [
            Hit(decision, AREA, path, weight, f"its area {glob} covers {path}", level)
            for path in paths
            if path.startswith(prefix) and matches(glob, path)
        ]
    return hits


def _overridden(ws: Workspace, hits: Sequence[Hit]) -> set[tuple[str, str]]:
    """Each decision and path where another decision in force overrides it."""
    links = links_from(ws.index, {hit.decision for hit in hits})
    edges = {(a, b) for _, a, kind, _, b, _ in links if kind == "overrides" and a and b and a != b}
    holding = in_force(ws, {holder for holder, _ in edges}) if edges else ()
    return {
        (broader, hit.term)
        for holder, broader in edges
        # Two that override each other are a conflict to show, not a reason to hide both.
        if holder in holding and (broader, holder) not in edges
        for hit in hits
        if hit.decision == holder
    }


def path_hits(ws: Workspace, paths: Collection[str]) -> tuple[list[Hit], set[str]]:
    """The hits, whose `term` is the path, and the decisions overridden at all of these paths."""
    hits = _by_commit(ws, paths) + _by_area(ws, paths) if paths else []
    overridden = _overridden(ws, hits) if hits else ()
    if not overridden:
        return hits, set()
    kept = [hit for hit in hits if (hit.decision, hit.term) not in overridden]
    return kept, {decision for decision, _ in overridden} - {hit.decision for hit in kept}


def files_under(ws: Workspace, folder: str) -> list[str]:
    """The files in a folder ('' for the root): those at HEAD, and those a decision once changed."""
    prefix = f"{folder}/" if folder else ""
    return list({*ws.tree.starting_with(prefix), *changed_under(ws.index, prefix)})
