"""The decisions that a change undoes, surely enough to stop an agent.

An objection is a decision whose `stale` says what this change alone does to it.
"""

from collections.abc import Collection

from neuro_decisions.agents.gate.hunks import as_hunks, loses_a_word
from neuro_decisions.agents.gate.outcomes import Edits
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, PARTIAL, Decision
from neuro_decisions.recall.files import surely_undone
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending


def _by_the_ranking(ws: Workspace, edits: Edits) -> list[str]:
    """A hunk that keeps every word, and only adds some, extends what was there."""
    changes = (as_hunks(path, *sides) for path, sides in edits.items())
    losing = (one._replace(edits=tuple(filter(loses_a_word, one.edits))) for one in changes)
    return surely_undone(ws, [one for one in losing if one.edits])


def objections(ws: Workspace, edits: Edits, commits: Collection[str] = ()) -> list[Decision]:
    """The surest first. What `commits` state was written with the change in view."""
    found = [
        touch.decision._replace(stale=touch.change)
        for touch in check(ws, Pending.of_edits(ws.repo, edits))
        if touch.change.broken or touch.decision.commit not in commits
    ]
    # The ranking sees only words, so the grade must agree that more than a comment has changed.
    # With time left, there is no grade only where another of its files is too large for a hook.
    drifts = (PARTIAL, None) if ws.wait else (PARTIAL,)
    doubtful = {one.id: one for one in found if one.stale and one.stale.drift in drifts}
    files = {path for one in doubtful.values() if one.stale for path in one.stale.files}
    ranked = _by_the_ranking(ws, {path: edits[path] for path in edits if path in files})
    direct = [one for one in found if one.stale and one.stale.drift == DIRECT]
    return direct + [doubtful[one] for one in ranked if one in doubtful]
