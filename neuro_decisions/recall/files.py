"""The decisions in force about files that are being read, edited or asked about."""

from __future__ import annotations

import time

from neuro_decisions.model.keys import DEFINED, MENTIONED, STATED, WORD, excerpt
from neuro_decisions.recall.ranking import ASKED, Hit
from neuro_decisions.recall.selection import Recalled, select
from neuro_decisions.recall.signals.by_path import path_hits
from neuro_decisions.recall.signals.focus import wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from neuro_decisions.index.workspace import Workspace
    from neuro_decisions.recall.selection import Skip
    from neuro_decisions.recall.signals.focus import FileAccess

# What a name in the text at stake is worth, where having written a line that is changed is 1.
_WORTH = {STATED: 1.0, MENTIONED: 0.5, DEFINED: 0.2, WORD: 0.1}
_FURTHER_LINES = 0.3  # one line that is surely its own counts for more than many that may be
_WHOLE_FILE = 0.01  # of a file that is read whole, the newest lines are the likeliest to change
_OUTWEIGHS_A_FILE = 1000
_SECONDS_FOR_FINGERPRINTS = 1.0
_MOST_FILES_LOOKED_INTO = 40


def _by_name(ws: Workspace, text: str, governing: Collection[str]) -> list[Hit]:
    from neuro_decisions.recall.signals.by_name import name_hits

    named = name_hits(ws, excerpt(text).encode(errors="replace").decode(), as_code=True)
    return [hit for hit in named if hit.decision in governing]


def recall_files(
    ws: Workspace,
    paths: Collection[str],
    *,
    focus: str = "",
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """Those about the names in `focus` come first."""
    hits, _ = path_hits(ws, paths)
    governing = {hit.decision for hit in hits}
    if focus and len(governing) > 1:
        hits += _by_name(ws, focus, governing)
    return select(ws, hits, limit, skip, deadline)


def _nearness(
    ws: Workspace, touch: FileAccess, governing: Collection[str], deadline: float
) -> dict[str, float]:
    """How much each decision of a file has to do with the part that is touched."""
    from neuro_decisions.recall.signals import authorship

    at_stake = authorship.focus_of(ws, touch)
    claimed = authorship.claims(ws, touch.path, at_stake, deadline)
    scores = {}
    for age, (decision, (strongest, total)) in enumerate(claimed.items(), 1):
        size = total**0.5
        if at_stake.whole:
            scores[decision] = _WHOLE_FILE * size / age
        else:
            scores[decision] = strongest + _FURTHER_LINES * size
    named: dict[str, float] = {}
    for hit in _by_name(ws, text, governing) if (text := wording(at_stake)) else ():
        named[hit.decision] = max(named.get(hit.decision, 0), _WORTH[hit.tier] * hit.weight)
    return {d: scores.get(d, 0) + named.get(d, 0) for d in governing if d in scores or d in named}


def recall_touches(
    ws: Workspace,
    touches: Sequence[FileAccess],
    *,
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """For an agent's tool call: those about the lines or names that it touches come first."""
    hits, _ = path_hits(ws, {touch.path for touch in touches})
    governing: dict[str, set[str]] = {}
    for hit in hits:
        governing.setdefault(hit.term, set()).add(hit.decision)
    stop = min(time.monotonic() + _SECONDS_FOR_FINGERPRINTS, deadline or float("inf"))
    nearness: dict[str, float] = {}
    if len({hit.decision for hit in hits}) > 1:
        for touch in [t for t in touches if t.path in governing][:_MOST_FILES_LOOKED_INTO]:
            for decision, score in _nearness(ws, touch, governing[touch.path], stop).items():
                nearness[decision] = max(nearness.get(decision, 0), score)
    because = "it is about the lines that are touched"
    hits += [Hit(d, ASKED, "", n * _OUTWEIGHS_A_FILE, because, 0) for d, n in nearness.items()]
    return select(ws, hits, limit, skip, deadline)
