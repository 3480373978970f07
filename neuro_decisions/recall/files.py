"""The decisions in force that bear on what an agent reads or edits."""

import time
from collections.abc import Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import Cites, Edited, InArea, Signal
from neuro_decisions.recall.rendering import Match
from neuro_decisions.recall.selection import Recalled, Skip, select
from neuro_decisions.recall.signals.by_path import on_disk, path_signals
from neuro_decisions.recall.signals.focus import FileAccess
from neuro_decisions.recall.weights import bearing_words, citation_stands, may_undo, surely_undoes
from neuro_decisions.status.standing import in_force

_MOST_FOR_A_READ = 3
_SECONDS_FOR_FINGERPRINTS = 1.0
_MOST_FILES_LOOKED_INTO = 40


def _strongest_first(signal: Signal) -> tuple[int, float, int]:
    if isinstance(signal.feature, Cites):
        return 2, -citation_stands(signal.feature), -signal.level
    return int(not isinstance(signal.feature, InArea)), 0, -signal.level


def _weighed(
    ws: Workspace,
    touches: Sequence[FileAccess],
    deadline: float | None,
    seconds: float = _SECONDS_FOR_FINGERPRINTS,
) -> tuple[list[Signal], set[str]]:
    """The signals that are above the floor, and every decision in force on these files."""

    def read(path: str) -> str:
        """With both sides of its edits, as some hosts ask before the edit and some after."""
        own = [touch for touch in touches if touch.path == path]
        sides = (side for touch in own for edit in touch.edits for side in edit)
        return "\n".join([on_disk(ws, path), *sides, *(touch.written or "" for touch in own)])

    by_file, _ = path_signals(ws, {touch.path for touch in touches}, read)
    if not by_file:
        return [], set()
    from neuro_decisions.recall.signals.by_touch import touch_signals

    holding = in_force(ws, {signal.decision for signal in by_file})
    ties: dict[str, dict[str, Signal]] = {}
    named: dict[str, dict[str, Cites]] = {}
    for signal in sorted(by_file, key=_strongest_first):
        if signal.decision in holding:
            ties.setdefault(signal.term, {}).setdefault(signal.decision, signal)
            if isinstance(signal.feature, Cites) and signal.feature.names:
                named.setdefault(signal.term, {})[signal.decision] = signal.feature
    stop = min(time.monotonic() + seconds, deadline or float("inf"))
    signals = []
    for touch in [t for t in touches if t.path in ties][:_MOST_FILES_LOOKED_INTO]:
        for part in touch_signals(ws, touch, ties[touch.path], named.get(touch.path, {}), stop):
            signals += ranking.above_floor(part if touch.is_read else ranking.among_rivals(part))
    return signals, holding


def _for_the_edit(match: Match, signals: Sequence[Signal]) -> Match:
    """With the edit's words that it has, and whether the edit may undo it."""
    own = (signal.feature for signal in signals if signal.decision == match.decision.id)
    edits = [feature for feature in own if isinstance(feature, Edited)]
    words = {word: worth for edit in edits for word, worth in bearing_words(edit).items()}
    return match._replace(words=words, brief=True, undone=any(map(may_undo, edits)))


def recall_edits(
    ws: Workspace, touches: Sequence[FileAccess], limit: int, skip: Skip, deadline: float | None
) -> Recalled:
    signals, _ = _weighed(ws, touches, deadline)
    found = select(ws, signals, limit, skip, deadline)
    return found._replace(matches=[_for_the_edit(match, signals) for match in found.matches])


def surely_undone(ws: Workspace, touches: Sequence[FileAccess]) -> list[str]:
    """The ids, the surest first."""
    signals, _ = _weighed(ws, touches, ws.deadline, ws.wait)
    sure = (s for s in signals if isinstance(s.feature, Edited) and surely_undoes(s.feature))
    return [candidate.decision for candidate in ranking.candidates(sure)]


def recall_reads(
    ws: Workspace, touches: Sequence[FileAccess], limit: int, skip: Skip, deadline: float | None
) -> Recalled:
    """The few that most constrain what is read. Reading it again does not bring the next few."""
    signals, holding = _weighed(ws, touches, deadline)
    chosen = ranking.of_the_best(signals, _MOST_FOR_A_READ)
    found = select(ws, chosen, limit, skip, deadline)
    matches = [match._replace(brief=True) for match in found.matches]
    return Recalled(
        matches, found.more + len(holding) - len({signal.decision for signal in chosen})
    )
