"""The guards that an operation broke or mended, whichever file it did that in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from neuro_decisions.git.diffs import FileChange
from neuro_decisions.githooks.operation import Side
from neuro_decisions.guards.breaches import Guarded, as_staleness, breaches, sought_by
from neuro_decisions.guards.changes import newly_broken
from neuro_decisions.guards.finder import Finder, Unsearched
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Breach, Decision, title_of
from neuro_decisions.model.text import counted, printable, shorten

Broken = dict[str, tuple[Breach, ...]]

_MOST_NAMED = 3


def _guarded(decisions: Sequence[Decision]) -> Guarded:
    return {d.id: sought_by(d.guards, d.watched, d.areas if d.path else None) for d in decisions}


def _whole(ws: Workspace, guarded: Guarded, ids: Sequence[str]) -> list[str]:
    """Those of them whose guards are known to hold everywhere."""
    with Finder(ws) as finder:
        held = finder.holders({s for one in ids for s in guarded[one].values()}, {})
    known = {one: guarded[one] for one in ids if all(s in held for s in guarded[one].values())}
    left = breaches(ws, known, {})
    return [one for one in known if one not in left]


def effects(ws: Workspace, side: Side, decisions: Sequence[Decision]) -> tuple[Broken, list[str]]:
    """What was broken since this side, and the ids of those that were wholly mended.

    Only the changed files are read, unless something was mended: undoing that would break it.
    """
    guarded, then = _guarded(decisions), {change.path: change.old for change in side.changes}
    undoing = [FileChange(change.path, change.new, change.old) for change in side.changes]
    broken: Broken = {}
    mended: list[str] = []
    with suppress(Unsearched):
        broken = newly_broken(ws, guarded, side.changes, {}, lambda _: ({}, {}))
        rest = {one: own for one, own in guarded.items() if one not in broken}
        if eased := newly_broken(ws, rest, undoing, {}, lambda _: (then, {})):
            mended = _whole(ws, guarded, [*eased])
    return broken, mended


def at_birth(ws: Workspace, decisions: Sequence[Decision]) -> Broken:
    """For those that the commit itself states, any breach is news."""
    return breaches(ws, _guarded(decisions), {})


def worded(
    decisions: Mapping[str, Decision], broken: Broken, mended: Sequence[str]
) -> Iterator[str]:
    def named(one: str) -> str:
        return f'{one} "{shorten(title_of(decisions[one]), 60)}"'

    for one in list(broken)[:_MOST_NAMED]:
        yield printable(f"neuro-decisions: {named(one)}: {as_staleness(broken[one]).evidence}")
    if broken:
        unnamed = len(broken) - _MOST_NAMED
        more = f"Guards of {counted(unnamed, 'more decision')} broke. " if unnamed > 0 else ""
        yield f"  {more}STALE until mended or retired; `neuro-decisions check --guards` lists all."
    if len(mended) == 1:
        yield printable(f"neuro-decisions: {named(mended[0])}: its guard is mended.")
    elif mended:
        yield f"neuro-decisions: the guards of {len(mended):,} decisions are mended."
