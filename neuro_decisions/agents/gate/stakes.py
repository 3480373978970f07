"""The first look, which is all that most edits get."""

from collections.abc import Iterator, Sequence

from neuro_decisions.agents.gate.outcomes import Edits
from neuro_decisions.git.process import decode
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.store.index.changes import guarding


def is_guarded(ws: Workspace, edits: Edits) -> bool:
    return bool(guarding(ws.index, edits))


def is_decided(ws: Workspace, edits: Edits) -> bool:
    def both_sides(path: str) -> str:
        return decode(b"\n".join(filter(None, edits[path])))

    return bool(path_signals(ws, edits, both_sides)[0])


def _guarded(ws: Workspace, paths: Sequence[str]) -> Iterator[str]:
    """Those that may be under a guard. Asking about thousands one by one would take seconds."""
    if not (paths and guarding(ws.index, paths)):
        return
    if half := len(paths) // 2:
        yield from _guarded(ws, paths[:half])
        yield from _guarded(ws, paths[half:])
    else:
        yield paths[0]


def at_stake(ws: Workspace, paths: Sequence[str]) -> set[str]:
    """Those that have a decision or a guard, as far as their names tell."""
    return {*(signal.term for signal in path_signals(ws, paths)[0]), *_guarded(ws, paths)}
