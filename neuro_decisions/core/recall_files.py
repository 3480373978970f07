"""The decisions in force about files that are being read, edited or asked about."""

from __future__ import annotations

from neuro_decisions.core.path_hits import path_hits
from neuro_decisions.core.selection import Recalled, select
from neuro_decisions.rules.ranking import ASKED, Hit, rarity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from neuro_decisions.core.selection import Skip
    from neuro_decisions.core.workspace import Workspace


def recall_files(
    ws: Workspace,
    paths: Collection[str],
    *,
    focus: str = "",
    first: Sequence[str] = (),
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """`focus` is the text being edited, and `first` the decisions known to be behind its lines."""
    hits, _ = path_hits(ws, paths)
    governing = {hit.decision for hit in hits}
    if focus and len(governing) > 1:
        from neuro_decisions.core.name_hits import name_hits
        from neuro_decisions.rules.keys import excerpt

        named = name_hits(ws, excerpt(focus).encode(errors="replace").decode(), as_code=True)
        hits += [hit for hit in named if hit.decision in governing]
    hits += [
        Hit(decision, ASKED, "", rarity(place), "its commit wrote these lines", 0)
        for place, decision in enumerate(first, 1)
        if decision in governing
    ]
    return select(ws, hits, limit, skip, deadline)
