"""The line or two in which a git hook says what its operation did to decisions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from neuro_decisions.git.history import commits_between
from neuro_decisions.githooks.allowance import Allowance
from neuro_decisions.githooks.operation import Side, edited_files, moved_into
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, DRIFTS, IN_FORCE, Decision
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.source.parsing.parser import warm_up
from neuro_decisions.status.lookup import load_ungraded, load_unguarded
from neuro_decisions.store.index.changes import guarding, watchers
from neuro_decisions.store.index.records import stated_by, with_guards
from neuro_decisions.store.index.tree import Tree

_FEW = 3
_MOST_GRADED = 20
_MOST_NAMED = 3
_NAME = "neuro-decisions"
_UNGRADED = "a line that it wrote has changed"

_Changed = list[tuple[Decision, Decision, Tree]]  # as it is, as it was, and in what tree


def _watching(ws: Workspace, side: Side) -> list[str]:
    """The decisions that watch a file which differs from this side, the newest first."""
    names = ws.tree.former_names(change.path for change in side.changes)
    rows = sorted(((level, one) for _, one, level, _ in watchers(ws.index, names)), reverse=True)
    return list(dict.fromkeys(decision for _, decision in rows))


def _new_commits(ws: Workspace, side: Side) -> set[str]:
    head = str(ws.repo.head)
    if side.commit in ws.graph:
        return {commit.hash for commit in ws.graph.walk(head, hide=side.commit)}
    return commits_between(ws.repo, side.commit, head)


def _followed(ws: Workspace, side: Side) -> list[str]:
    """The decisions whose code an earlier grade followed to a file that differs from this side."""
    return sorted(stated_by(ws.index, moved_into(ws, side)))


class _Start(NamedTuple):
    side: Side
    new: set[str]  # the commits since

    def had(self, decision: Decision) -> bool:
        if decision.path:
            return not any(c.path == decision.path and not c.old for c in self.side.changes)
        return not self.new.issuperset(decision.carriers)


def _judge(starts: list[_Start], decision: Decision) -> _Start | None:
    """A decision is judged by the first side that had it.

    One that arrived already STALE, or that the operation itself wrote, is not its doing.
    """
    return next((start for start in starts if start.had(decision)), None)


def _of_guards(ws: Workspace, starts: list[_Start]) -> tuple[list[str], set[str]]:
    """The lines about guards, and the decisions that they are about."""
    paths = ws.tree.former_names(c.path for start in starts for c in start.side.changes)
    own = stated_by(ws.index, starts[0].new) if len(starts[0].new) == 1 else set()
    ids = sorted({*guarding(ws.index, paths), *own.intersection(with_guards(ws.index))})
    decisions = {d.id: d for d in load_unguarded(ws, ids) if d.guards and d.status in IN_FORCE}
    if not decisions:
        return [], set()
    from neuro_decisions.githooks import guard_notice

    warm_up(paths)
    broken = guard_notice.at_birth(ws, [d for d in decisions.values() if d.id in own])
    mended: list[str] = []
    for start in starts:
        judged = [d for d in decisions.values() if _judge(starts, d) is start]
        newly, whole = guard_notice.effects(ws, start.side, judged)
        broken, mended = broken | newly, mended + whole
    return list(guard_notice.worded(decisions, broken, mended)), {*broken}


def _changed(ws: Workspace, starts: list[_Start]) -> Iterator[tuple[Decision, Decision, Tree]]:
    """Each STALE decision whose code the operation changed: as it is, as it was, and in what tree.

    A broken guard says more than any drift, so those that have one are left out.
    """
    for start in starts:
        side, new = start
        followed = _followed(ws, side)
        ids = list(dict.fromkeys([*followed, *_watching(ws, side)]))
        stale = [
            decision
            for decision in load_ungraded(ws, ids, ws.tree)
            if decision.stale and not decision.stale.broken and _judge(starts, decision) is start
        ]
        then = Tree(ws.index, {change.path: change.old for change in side.changes})
        for now, was in zip(stale, load_ungraded(ws, [d.id for d in stale], then), strict=True):
            edited = (file for file, _ in edited_files(now, was) if file.commit not in new)
            if now.id in followed or any(file.changed for file in edited):
                yield now, was, then


def _severity(decision: Decision) -> int | None:
    """-1 for a decision that is not STALE; None for one that could not be graded."""
    if decision.stale is None:
        return -1
    return DRIFTS.index(decision.stale.drift) if decision.stale.drift else None


def _earlier(ws: Workspace, was: Decision, tree: Tree, deadline: float | None) -> int | None:
    """Its severity before the operation."""
    from neuro_decisions.drift.grading import grade_files

    if not was.stale:
        return -1
    if was.stale.broken:
        return DRIFTS.index(DIRECT)
    then = grade_files(ws._replace(tree=tree), was.subjects, was.watched, deadline=deadline).drift
    return None if then is None else DRIFTS.index(then)


def _worse(ws: Workspace, now: Decision, was: Decision, tree: Tree) -> bool:
    """Whether its drift has just become `partial` or `direct`."""
    if not (severity := _severity(now)):
        return False
    then = _earlier(ws, was, tree, ws.deadline)
    return then is not None and then < severity


def _named(decision: Decision, width: int) -> str:
    assert decision.stale
    grade = ": ".join(filter(None, (decision.stale.drift, shorten(decision.stale.evidence, 80))))
    return printable(f'{decision.id} "{shorten(decision.rationale, width)}" ({grade or _UNGRADED})')


def _count(number: int, why: str = "") -> list[str]:
    are = "is" if number == 1 else "are"
    return [f"{_NAME}: {counted(number, 'decision')} {are} now STALE{why}."] if number else []


def notice(ws: Workspace, sides: list[Side], so_far: Callable[[list[str]], None]) -> None:
    """Gives `so_far` what can be said with no grade, in case time runs out, and then all of it."""
    starts = [_Start(side, _new_commits(ws, side)) for side in sides]
    guards, told = _of_guards(ws, starts)
    so_far(guards)
    if changed := [each for each in _changed(ws, starts) if each[0].id not in told]:
        if ws.settings.stale_when not in DRIFTS:
            so_far(guards + _count(sum(not was.stale for _, was, _ in changed)))
        so_far(guards + _graded(ws, sides, changed))


def _suspects(
    ws: Workspace, sides: list[Side], changed: _Changed, allowance: Allowance
) -> tuple[_Changed, set[str]]:
    """Those that are worth grading, the likeliest first; and the ids of those that lost a line."""
    from neuro_decisions.githooks.suspects import HIT, POSSIBLE, UNLIKELY, suspects

    found = suspects(ws, [(now, was) for now, was, _ in changed], allowance)
    moved = {decision for side in sides for decision in _followed(ws, side)}
    ranks = {
        now.id: max(found.get(now.id, UNLIKELY), POSSIBLE if now.id in moved else UNLIKELY)
        for now, _, _ in changed
    }
    worth = [(now, was, tree) for now, was, tree in changed if ranks[now.id] or not was.stale]
    worth.sort(key=lambda each: (ranks[each[0].id] != HIT, bool(each[1].stale), -ranks[each[0].id]))
    return worth[:_MOST_GRADED], {decision for decision in ranks if ranks[decision] == HIT}


def _graded(ws: Workspace, sides: list[Side], changed: _Changed) -> list[str]:
    from neuro_decisions.drift.grading import grade

    warm_up(change.path for side in sides for change in side.changes)
    allowance = Allowance()
    worth, hit = (
        (changed, None) if len(changed) <= _FEW else _suspects(ws, sides, changed, allowance)
    )
    fit = [now for now, *_ in worth if all(allowance.has_room_for(f.path) for f in now.watched)]
    graded = {
        d.id: d for d in grade(ws._replace(affords=allowance.take), fit, deadline=ws.deadline)
    }
    changed = [(graded.get(now.id, now), was, tree) for now, was, tree in changed]
    demanded = ws.settings.stale_when
    floor = DRIFTS.index(demanded) if demanded in DRIFTS else 0
    worse = [e[0] for e in changed if _worse(ws, *e) and (_severity(e[0]) or 0) >= floor]
    if left := [each for each in worth if _severity(graded.get(each[0].id, each[0])) is None]:
        from neuro_decisions.index.later import start_worker

        start_worker(ws.repo)
        hit = _suspects(ws, sides, left, Allowance())[1] if hit is None else hit
        unsure = (each for each in left if each[0].id in hit and not floor)
        worse += (now for now, was, tree in unsure if (_earlier(ws, was, tree, 0) or 0) <= 0)
    ids = {decision.id for decision in worse}
    rest = [now for now, was, _ in changed if not (floor or was.stale or now.id in ids)]
    return _worded(worse, rest)


def _worded(worse: list[Decision], rest: list[Decision]) -> list[str]:
    named = sorted(worse, key=lambda decision: -(_severity(decision) or 0))[:_MOST_NAMED]
    unnamed = len(worse) - len(named) + len(rest)
    intact = len(worse) == len(named) and all(_severity(decision) == 0 for decision in rest)
    why = f", with {'its' if unnamed == 1 else 'their'} own code intact" if intact else ""
    if not named:
        return _count(unnamed, why)
    listed = "; ".join(_named(decision, 60 // len(named) + 10) for decision in named)
    more = f"{unnamed:,} more went STALE{why}. " if unnamed else ""
    return [f"{_NAME}: now STALE: {listed}", f"  {more}Run `{_NAME} review`."]
