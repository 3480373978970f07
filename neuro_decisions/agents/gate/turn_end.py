"""Sending the agent back, once, about the decisions that its turn undid unawares."""

from neuro_decisions.agents.briefing import already_told, remember
from neuro_decisions.agents.gate.objections import objections
from neuro_decisions.agents.gate.telling import RECORD_WHY, quoted
from neuro_decisions.agents.gate.turn_changes import turn_changes
from neuro_decisions.agents.protocol import SILENCE, STOP, HookAnswer, HookEvent
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.store import conversations, turns
from neuro_decisions.store.home import home

_OPENING = "neuro-decisions: what changed in this turn goes against what was decided here."
_ADVICE = (
    "Put it back if it was not meant. Otherwise tell the user which decision it undoes and why, "
    f"and {RECORD_WHY} If the change is not yours, or the decision still holds, only say so. "
    "You will not be sent back for this again."
)


def _unknown(found: list[Decision], event: HookEvent, folder: str) -> list[Decision]:
    """That a guard is broken is news even to an agent that was given its decision."""
    earlier = conversations.remembered(folder, event.conversation)
    told = already_told(event, earlier)
    warned = {d for one in turns.denials(folder, event.session).values() for d in one.decisions}
    warned.update(d for one in earlier if one.event in (STOP, "commit") for d in one.decisions)
    return [
        one
        for one in found
        if one.id not in warned and ((one.stale and one.stale.broken) or one.id not in told)
    ]


def _send_back(
    ws: Workspace, start: turns.TurnStart, event: HookEvent, hook: str, folder: str
) -> HookAnswer:
    edits, commits = turn_changes(ws, start)
    if not (edits and (found := _unknown(objections(ws, edits, commits), event, folder))):
        return SILENCE
    told = quoted(ws, found, _OPENING, _ADVICE)
    remember(folder, event, hook, STOP, told)
    return HookAnswer(told.text, stops=True)


def end_turn(
    may_go_on: bool, repo: Worktree, event: HookEvent, hook: str, deadline: float
) -> HookAnswer:
    folder = home(repo.status_folder)
    start = turns.end(folder, event.session).get(repo.root or "")
    if not (may_go_on and start and repo.head):
        return SILENCE
    return Facade(lambda: repo, deadline=deadline).ask(_send_back, start, event, hook, folder)
