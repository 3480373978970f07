"""What happened between two views of a repository, as the events that `watch` prints."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.drift.judge import severity
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade, with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision, Guard, Staleness
from neuro_decisions.review.guard_states import all_hold, broken_in
from neuro_decisions.review.touch import Touch
from neuro_decisions.watch.view import View

_GRADING_TIME = 3.0  # seconds for one batch of events; what is left over has no drift
_WRITTEN = ("details", "areas", "links", "guards")

Pair = tuple[Decision | None, Decision]


class News(NamedTuple):
    name: str
    fields: dict[str, object]
    decision: Decision | None = None
    touch: Touch | None = None

    def to_json(self) -> dict[str, object]:
        shape = {"event": self.name, **self.fields}
        if self.touch:
            decision = self.touch.to_json(None)
            return shape | {"change": decision.pop("change"), "decision": decision}
        return shape | ({"decision": self.decision.to_json()} if self.decision else {})


def _drift(decision: Decision) -> str | None:
    return decision.stale.drift if decision.stale else None


def _breaches(stale: Staleness | None) -> Counter[tuple[Guard, str | None]]:
    """Without their line numbers, which any edit above them changes."""
    return Counter((one.guard, one.path) for one in (stale.broken if stale else ()))


def _is_mended(was: Staleness | None, now: Decision) -> bool:
    return bool(was and was.broken) and now.status in IN_FORCE and all_hold(now)


def _with_drifts(ws: Workspace, view: View, pairs: list[Pair]) -> list[Pair]:
    if ws.repo.head != view.repo.head:
        return pairs
    ws = ws.within(_GRADING_TIME)
    present = with_drift(ws, [now for _, now in pairs])
    past = with_drift(ws, {was.id: was for was, _ in pairs if was and was.watched}, blame=False)
    return [(past.get(now.id, was), now) for (was, _), now in zip(pairs, present, strict=True)]


def _graded(view: View, pairs: list[Pair]) -> list[Pair]:
    """Both sides are graded, since a STALE decision that drifts further is news."""
    if not any(side and side.stale for pair in pairs for side in pair):
        return pairs
    try:
        return Facade(view.repo.located_again).ask(_with_drifts, view, pairs)
    except DecisionsError:
        return pairs  # the next look reports what is wrong


def _of_decisions(before: View, after: View) -> Iterator[News]:
    if before.decisions is after.decisions:
        return
    pairs = [(before.decisions.get(now.id), now) for now in after.decisions.values()]
    graded = _graded(after, [(was, now) for was, now in pairs if was != now])
    for was, now in sorted(graded, key=lambda pair: -severity(_drift(pair[1]))):
        if was is None:
            yield News("added", {}, now)
            continue
        regraded = _drift(was) != _drift(now) and _drift(was) and _drift(now)
        if was.status != now.status or regraded or _breaches(was.stale) != _breaches(now.stale):
            earlier = {"status": was.status, "drift": _drift(was)}
            yield News("status", {"from": earlier, "mended": _is_mended(was.stale, now)}, now)
        elif now.path and any(getattr(was, name) != getattr(now, name) for name in _WRITTEN):
            yield News("edited", {}, now)
    for was in before.decisions.values():
        if was.id not in after.decisions:
            yield News("removed", {}, was)


def _gist(touch: Touch) -> object:
    return touch.change.drift, _breaches(touch.change)


def _of_edits(before: View, after: View) -> Iterator[News]:
    for key, touch in after.edits.items():
        known = before.edits.get(key)
        if known is None or _gist(known) != _gist(touch):
            yield News("drift", {}, touch.decision, touch)
    for key, touch in before.edits.items():
        if key not in after.edits:
            now = after.decisions.get(key, touch.decision)
            yield News("clear", {"mended": _is_mended(touch.change, now)}, now)
    for key in sorted(after.mended - before.mended):
        yield News("mended", {}, after.decisions[key])
    for key in sorted(before.mended - after.mended):
        if key in after.decisions and broken_in(after.decisions[key]):
            yield News("broken", {}, after.decisions[key])


def news(before: View | None, after: View) -> list[News]:
    place: dict[str, object] = {"head": after.repo.head, "branch": after.branch}
    events = []
    if before is None:
        before = after._replace(edits={}, warnings=(), mended=frozenset())
        events.append(News("ready", place | {"total": len(after.decisions)}))
    elif (before.repo.head, before.branch) != (after.repo.head, after.branch):
        events.append(News("head", place | {"from": before.repo.head}))
    events += [News("warning", {"message": w}) for w in after.warnings if w not in before.warnings]
    return [*events, *_of_decisions(before, after), *_of_edits(before, after)]
