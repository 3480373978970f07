"""What an agent is told of one repository at one event, and not told twice."""

import re
import time
from collections.abc import Sequence

from neuro_decisions.agents.protocol import COMPACT, FILE, PROMPT, HookEvent
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.rendering import MORE_MATCHED, Match, for_agents
from neuro_decisions.recall.selection import Recalled, Skip
from neuro_decisions.store import conversations
from neuro_decisions.store.conversations import Injection
from neuro_decisions.store.home import home

_MOST_BYTES = 9500  # past 10,000, hosts cut the text or put a file's name in its place
_SECONDS_TO_GRADE = 2.0
_SECONDS_OF_PRECEDENCE = 60
_ATTEMPTS = 5


class Briefing(NamedTuple):
    text: str
    decisions: list[Decision]


def already_told(event: HookEvent, earlier: Sequence[Injection]) -> dict[str, str]:
    """The status that each decision had when the conversation was given it."""

    def is_doubtful(injection: Injection) -> bool:
        # Cursor does not promise to pass on what its prompt hook says, so a file may say it again.
        if event.host == "cursor":
            return injection.event == PROMPT and event.kind == FILE
        # Gemini does not say who reads, and it may have been a subagent that we failed to notice.
        return event.host == "gemini" and injection.read and not event.is_read

    sure = (injection for injection in earlier if not is_doubtful(injection))
    return {decision: status for one in sure for decision, status in one.decisions.items()}


def _room(ws: Workspace, event: HookEvent, earlier: Sequence[Injection]) -> int:
    """What is left of the conversation's budget. Reads may use half, as they say the least."""
    budget = ws.settings.conversation_characters
    left = budget - sum(one.characters for one in earlier)
    if event.is_read:
        left = min(left, budget // 2 - sum(one.characters for one in earlier if one.read))
    return min(left, ws.settings.max_characters)


def _how_to_ask(event: HookEvent) -> str:
    path = event.touches[0].path
    is_plain = len(event.touches) == 1 and re.fullmatch(r"(?a)\w[\w./-]{0,200}", path)
    return f"on what was read; `neuro-decisions why {path if is_plain else 'PATH'}` lists them"


def _of_this_repository(
    ws: Workspace, event: HookEvent, earlier: Sequence[Injection], known: Skip
) -> Recalled:
    limit = ws.settings.max_decisions
    deadline = ws.deadline and min(ws.deadline, time.monotonic() + _SECONDS_TO_GRADE)
    if event.kind == PROMPT:
        from neuro_decisions.recall.prompt import recall

        return recall(ws, event.prompt, limit, known, deadline)
    from neuro_decisions.recall.files import recall_edits, recall_reads

    if not event.is_read:
        return recall_edits(ws, event.touches, limit, known, deadline)
    # However many parts of a file are read, they bring no more together than one event may.
    paths = {touch.path for touch in event.touches}
    brought = {d for one in earlier if one.read and paths <= {*one.files} for d in one.decisions}
    return recall_reads(ws, event.touches, max(limit - len(brought), 0), known, deadline)


def _recalled(ws: Workspace, event: HookEvent, earlier: Sequence[Injection]) -> Recalled:
    told = already_told(event, earlier)

    def known(decision: Decision) -> bool:
        return told.get(decision.reference) == decision.status

    found = _of_this_repository(ws, event, earlier, known)
    if not ws.settings.follow:
        return found
    from neuro_decisions.recall import followed

    if event.kind == PROMPT:
        theirs = followed.about(ws, event.prompt, by_person=False)
    else:
        theirs = followed.touched(ws, event.touches)
    untold = [match for match in theirs if not known(match.decision)]
    return followed.joined(found, untold, ws.settings.max_decisions)


def compose(ws: Workspace, event: HookEvent, earlier: Sequence[Injection]) -> Briefing:
    room, most = _room(ws, event, earlier), ws.settings.max_characters
    if room <= 0 and (event.kind == PROMPT or event.is_read):
        return Briefing("", [])
    matches, more, _ = _recalled(ws, event, earlier)
    rest = _how_to_ask(event) if event.is_read and matches else MORE_MATCHED

    def written(shown: Sequence[Match], budget: int) -> Briefing:
        def size(text: str) -> int:
            return max(len(text), len(text.encode()) * most // _MOST_BYTES)

        others = more + len(matches) - len(shown)
        text, fitted = for_agents(shown, others, budget, size, rest)
        return Briefing(text, [match.decision for match in shown[:fitted]])

    whole = written(matches, most)
    if len(whole.text) <= room:
        return whole
    # An edit that may undo a decision is told of it, whatever the conversation has had.
    undone = [match for match in matches if match.undone]
    return written(undone, most) if undone else written(matches, room)


def as_injection(event: HookEvent, hook: str, told: Briefing) -> Injection:
    files = [touch.path for touch in event.touches]
    statuses = {decision.reference: decision.status for decision in told.decisions}
    when, size = time.time(), len(told.text)
    return Injection(when, event.host, hook, event.kind, files, statuses, size, event.is_read)


def remember(folder: str, event: HookEvent, hook: str, occasion: str, told: Briefing) -> None:
    """So that the conversation is not given these decisions again, and `doctor` shows it."""
    injection = as_injection(event._replace(kind=occasion), hook, told)
    conversations.record(folder, event.conversation, injection)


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
        told = compose(ws, event, earlier)
        if not told.text:
            break
        if conversations.record(
            folder, event.conversation, as_injection(event, hook, told), earlier
        ):
            own = (decision for decision in told.decisions if not decision.repository)
            if ungraded := [d.id for d in own if d.stale and not d.stale.drift]:
                from neuro_decisions.index.later import grade_later

                grade_later(ws, ungraded)
            return told.text
    return ""


def brief(repository: Worktree, event: HookEvent, hook: str, deadline: float) -> str:
    """The text to add to the agent's context, if any. Raises Busy past the deadline."""
    folder = home(repository.status_folder)
    if event.kind == COMPACT:
        conversations.forget(folder, event.conversation)
        return ""
    return Facade(lambda: repository, deadline=deadline).ask(_tell, event, hook, folder)
