"""What an agent is told of one repository at one event, and not told twice."""

import time
from collections.abc import Mapping

from neuro_decisions.agents.protocol import COMPACT, FILE, PROMPT, HookEvent
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.rendering import for_agents
from neuro_decisions.store import conversations
from neuro_decisions.store.conversations import Injection

_MOST_BYTES = 9500  # past 10,000, hosts cut the text or put a file's name in its place
_SECONDS_TO_GRADE = 2.0
_SECONDS_OF_PRECEDENCE = 60
_ATTEMPTS = 5


class Briefing(NamedTuple):
    text: str
    decisions: list[Decision]


def compose(ws: Workspace, event: HookEvent, told: Mapping[str, str]) -> Briefing:
    """`told` has the status that each decision had when the conversation was given it."""

    def known(decision: Decision) -> bool:
        return told.get(decision.id) == decision.status

    limit, budget = ws.settings.max_decisions, ws.settings.max_characters
    deadline = ws.deadline and min(ws.deadline, time.monotonic() + _SECONDS_TO_GRADE)
    if event.kind == FILE:
        from neuro_decisions.recall.files import recall_touches

        found = recall_touches(ws, event.touches, limit=limit, skip=known, deadline=deadline)
    else:
        from neuro_decisions.recall.prompt import recall

        found = recall(ws, event.prompt, limit=limit, skip=known, deadline=deadline)

    def size(text: str) -> int:
        return max(len(text), len(text.encode()) * budget // _MOST_BYTES)

    text, fitted = for_agents(found.matches, found.more, budget, size)
    return Briefing(text, found.decisions[:fitted])


def _told(event: HookEvent, earlier: list[Injection]) -> dict[str, str]:
    # Cursor does not promise to pass on what its prompt hook says, so a file may say it again.
    doubted = PROMPT if event.host == "cursor" and event.kind == FILE else None
    counted = (injection for injection in earlier if injection.event != doubted)
    return {decision: status for one in counted for decision, status in one.decisions.items()}


def _is_served(event: HookEvent, hook: str, earlier: list[Injection]) -> bool:
    """Whether another installed hook answers these events: the user's beside the project's, say.

    It is judged by who spoke last, as a hook that is installed may be one that the host skips.
    """
    last = next((one for one in reversed(earlier) if one.event == event.kind), None)
    return bool(last and last.hook != hook and time.time() - last.time < _SECONDS_OF_PRECEDENCE)


def _tell(ws: Workspace, event: HookEvent, hook: str, folder: str) -> str:
    for _ in range(_ATTEMPTS):
        earlier = conversations.remembered(folder, event.conversation)
        if _is_served(event, hook, earlier):
            break
        text, decisions = compose(ws, event, _told(event, earlier))
        if not text:
            break
        files = [touch.path for touch in event.touches]
        statuses = {decision.id: decision.status for decision in decisions}
        injection = conversations.Injection(
            time.time(), event.host, hook, event.kind, files, statuses, len(text)
        )
        if conversations.record(folder, event.conversation, injection, earlier):
            return text
    return ""


def brief(repository: Worktree, event: HookEvent, hook: str, deadline: float) -> str:
    """The text to add to the agent's context, if any. Raises Busy past the deadline."""
    folder = conversations.home(repository.status_folder)
    if event.kind == COMPACT:
        conversations.forget(folder, event.conversation)
        return ""
    return Facade(lambda: repository, deadline=deadline).ask(_tell, event, hook, folder)
