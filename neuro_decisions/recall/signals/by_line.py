"""The decisions behind some lines of a file, and behind the definition that encloses them."""

import contextlib
import os

from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.drift.origins import likely_origins
from neuro_decisions.drift.versions import TooLarge
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import blame as git_lines
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.text import counted
from neuro_decisions.recall.features import Cites, Signal
from neuro_decisions.recall.signals.by_path import path_signals
from neuro_decisions.recall.signals.place import LineRange
from neuro_decisions.source.version import Version
from neuro_decisions.status.lookup import load_ungraded
from neuro_decisions.store.index.records import any_of_commits, stated_by

# Past this many decisions on a file, git's walk of the lines' history is quicker than reading all.
_MOST_READ_ONE_BY_ONE = 40


def _as_edited(ws: Workspace, path: str, committed: Version) -> Version:
    """Line numbers come from an editor, so they are those of the working tree."""
    if ws.repo.root and not os.path.islink(full := os.path.join(ws.repo.root, path)):
        with contextlib.suppress(OSError), open(full, "rb") as file:
            source = file.read()
            if source != committed.source:
                return Version(path, source, committed.refusals)
    return committed


def _closeness(measurer: Measurer, place: LineRange, decision: Decision, path: str) -> int:
    origins = likely_origins(decision.watched)
    found = 0
    for file in decision.watched:
        if file.path == path:
            with contextlib.suppress(MissingBlob):
                found = max(
                    found, place.closeness(*measurer.written(file, origins.get(file.origin)))
                )
    return found


def line_signals(ws: Workspace, path: str, first: int, last: int) -> list[Signal]:
    """Whatever their status. `path` is from the repository's root."""
    with Measurer(ws) as measurer:
        try:
            committed = measurer.version(path, ws.tree.blob(path))
        except TooLarge:
            raise DecisionsError(f"{path} is too large to read by lines; ask without one") from None
        except MissingBlob:
            raise DecisionsError(f"this clone lacks the contents of {path}") from None
        version = _as_edited(ws, path, committed)
        if not version.exists:
            if ws.tree.blob(moved := ws.tree.trail(path)[-1]) and moved != path:
                raise DecisionsError(f"{path} has moved; ask about a line of {moved}")
            raise DecisionsError(f"there is no file {path}; ask without a line for a deleted one")
        length = len(version.source.splitlines())
        if not 0 < first <= length:
            raise DecisionsError(f"{path} has {counted(length, 'line')}, and no line {first}")
        place = LineRange(version, first, min(last, length))

        # Git sees lines that came from another file, and comments, which we leave out.
        closeness: dict[str, int] = {}
        asked = b"\n".join(version.source.splitlines()[first - 1 : last]).decode(errors="replace")
        signals = sorted(path_signals(ws, [path], lambda _: asked)[0], key=lambda s: -s.level)
        ids = list(dict.fromkeys(signal.decision for signal in signals))
        at_head = place.within(committed)
        if at_head and not version.binary and any_of_commits(ws.index):
            span = min(at_head), max(at_head)
            blamed = git_lines.blame(ws.repo, path, *span)
            for level in sorted(set(at_head.values())):
                commits = {commit for n, commit in blamed.items() if at_head.get(n) == level}
                closeness |= dict.fromkeys(stated_by(ws.index, commits), level)
            if len(ids) > _MOST_READ_ONE_BY_ONE:
                near = stated_by(ws.index, git_lines.commits_behind(ws.repo, path, *span))
            else:
                near = set(ids)
        else:
            near = set(ids[:_MOST_READ_ONE_BY_ONE])
        ids += sorted(closeness.keys() - set(ids))
        found, because = [], f"it is behind {path}:{first}{f'-{last}' if last != first else ''}"
        for age, decision in enumerate(load_ungraded(ws, ids, ws.tree), 1):
            level = closeness.get(decision.id, 0)
            if decision.id in near:
                level = max(level, _closeness(measurer, place, decision, path))
            if feature := place.behind(level, decision.subjects, age):
                found.append(Signal(decision.id, feature, path, because))
    return found + [s for s in signals if isinstance(s.feature, Cites) and s.feature.names]
