"""What someone may have meant by a name or a path that found nothing."""

import difflib
from collections.abc import Iterable

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import fold
from neuro_decisions.model.paths import file_name
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.changes import watched_at_head
from neuro_decisions.store.index.records import subjects_starting

_MOST = 3
_ALIKE = 0.8
_LONGEST = 300


def _closest(typed: str, spellings: Iterable[tuple[str, str]]) -> list[str]:
    """Each spelling comes with the name that it is one of."""
    names: dict[str, list[str]] = {}
    for spelling, name in spellings:
        names.setdefault(fold(spelling), []).append(name)
    close = difflib.get_close_matches(fold(typed[:_LONGEST]), names, _MOST, _ALIKE)
    return list(dict.fromkeys(name for spelling in close for name in names[spelling]))


def subjects_like(ws: Workspace, typed: str) -> list[str]:
    """Only those that would find a decision in force."""
    stated = subjects_starting(ws.index, "")
    close = _closest(typed, ((subject, subject) for _, subject in stated))
    holding = in_force(ws, {one for one, subject in stated if subject in close})
    live = {subject for one, subject in stated if one in holding}
    return [subject for subject in close if subject in live][:_MOST]


def paths_like(ws: Workspace, typed: str) -> list[str]:
    """The nearest, of those with such a file name, as any two paths may have much in common."""
    close = _closest(file_name(typed), ((file_name(p), p) for p in watched_at_head(ws.index)))
    signals, _ = path_signals(ws, close)
    holding = in_force(ws, {signal.decision for signal in signals})
    live = {signal.term for signal in signals if signal.decision in holding}
    return difflib.get_close_matches(typed[:_LONGEST], live, 1, 0)
