"""The decisions in force about files that are being read or edited."""

import time
from collections.abc import Collection, Iterator, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.features import Feature, Signal, Touched
from neuro_decisions.recall.selection import Recalled, Skip, select
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.recall.signals.focus import FileAccess, wording

_SECONDS_FOR_FINGERPRINTS = 1.0
_MOST_FILES_LOOKED_INTO = 40


def _touch_signals(
    ws: Workspace, touch: FileAccess, governing: Collection[str], deadline: float
) -> Iterator[Signal]:
    """What each decision of a file has to do with the part that is touched."""
    from neuro_decisions.recall.signals import authorship

    at_stake = authorship.focus_of(ws, touch)
    wrote = authorship.authors(ws, touch.path, at_stake, deadline)
    whole, age = at_stake.whole, {one: place for place, one in enumerate(wrote, 1)}
    names: dict[str, list[Feature]] = {}
    if text := wording(at_stake):
        from neuro_decisions.model.keys import excerpt
        from neuro_decisions.recall.signals.by_name import name_signals

        for signal in name_signals(ws, excerpt(text), as_code=True):
            names.setdefault(signal.decision, []).append(signal.feature)
    for one in governing:
        if one in wrote or one in names:
            feature = Touched(wrote.get(one, {}), names.get(one, ()), whole, age.get(one, 1))
            # With one term for all files, only the file that it has most to do with counts.
            yield Signal(one, feature, "", "it is about the lines that are touched")


def recall_touches(
    ws: Workspace,
    touches: Sequence[FileAccess],
    *,
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """For an agent's tool call: those about the lines or names that it touches come first."""
    signals, _ = path_signals(ws, {touch.path for touch in touches})
    governing: dict[str, set[str]] = {}
    for signal in signals:
        governing.setdefault(signal.term, set()).add(signal.decision)
    stop = min(time.monotonic() + _SECONDS_FOR_FINGERPRINTS, deadline or float("inf"))
    if len({signal.decision for signal in signals}) > 1:
        for touch in [t for t in touches if t.path in governing][:_MOST_FILES_LOOKED_INTO]:
            signals += _touch_signals(ws, touch, governing[touch.path], stop)
    return select(ws, signals, limit, skip, deadline)
