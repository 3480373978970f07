"""What each host writes to a hook's stdin, and what it takes back."""

from collections.abc import Callable

from neuro_decisions.agents.tool_calls import text_at, touches
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.text import printable
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.signals.focus import FileAccess

PROMPT = "prompt"
FILE = "file"
COMPACT = "compact"
STOP = "stop"  # the end of a turn

_COMPACTIONS = ("precompact", "postcompact", "precompress")
_STOPS = ("stop", "afteragent", "agentstop")
_BEFORE_A_TOOL = ("pretooluse", "beforetool")
_CLAUDE_NAMES = ("UserPromptSubmit", "PreToolUse")
_AS_CLAUDE = ("copilot", "PreToolUse")  # Copilot, running a hook from Claude Code's settings


class HookEvent(NamedTuple):
    host: str  # who really sent it, whichever host's settings named the hook
    kind: str
    name: str  # the host's own name for it
    conversation: str | None  # None when the host does not say
    folders: tuple[str, ...]  # where the agent works, the current folder first
    prompt: str = ""
    touches: tuple[FileAccess, ...] = ()
    session: str = ""  # the same for its subagents, and after a compaction
    is_ahead: bool = False  # the tool has yet to run

    @property
    def takes_context(self) -> bool:
        """Elsewhere an answer ahead of a tool is dropped, and would then count as told."""
        if self.is_ahead:
            return self.host in ("claude", "codex") or (self.host, self.name) == _AS_CLAUDE
        return self.kind != STOP

    @property
    def is_briefed(self) -> bool:
        return self.takes_context and bool(self.prompt or self.touches or self.kind == COMPACT)

    @property
    def is_read(self) -> bool:
        return self.kind == FILE and all(touch.is_read for touch in self.touches)


class HookAnswer(NamedTuple):
    text: str
    stops: bool = False  # it denies the tool call, or sends the agent back


SILENCE = HookAnswer("")
# An event, and what is done for each repository that it is about. That is given the event as it
# concerns the repository, the installed hook's arguments and a deadline.
Job = tuple[HookEvent, Callable[[Worktree, HookEvent, str, float], HookAnswer]]


def sender(configured: str, payload: dict[str, object]) -> str:
    """Cursor and Copilot also run the hooks that they find in Claude Code's settings."""
    if configured != "claude":
        return configured
    if "cursor_version" in payload:
        return "cursor"
    return "copilot" if "timestamp" in payload and "permission_mode" not in payload else "claude"


def _list_at(payload: dict[str, object], key: str) -> list[object]:
    return found if isinstance(found := payload.get(key), list) else []


def tool_arguments(payload: dict[str, object]) -> object:
    return payload.get("tool_input", payload.get("toolArgs"))


def tool_name(payload: dict[str, object]) -> str:
    return text_at(payload, "tool_name", "toolName")


def read_event(configured: str, payload: dict[str, object], gated: bool) -> HookEvent | None:
    """None for an event that we have no part in."""
    name = text_at(payload, "hook_event_name")
    conversation = text_at(payload, "conversation_id", "session_id", "sessionId")
    places = [payload.get("cwd"), *_list_at(payload, "workspace_roots")]
    folders = tuple(place for place in places if isinstance(place, str) and place)
    host = sender(configured, payload)
    session = printable(conversation)
    # A subagent shares its parent's session, and none of its context.
    if conversation and (agent := text_at(payload, "agent_id")):
        conversation += f"/{agent}"
    if conversation and host == "gemini":
        from neuro_decisions.agents.transcripts import last_summary, running_subagent

        transcript = text_at(payload, "transcript_path")
        agent = running_subagent(transcript, conversation) if "tool_input" in payload else ""
        conversation += f"/{agent}" if agent else f"@{last_summary(transcript)}"
    event = HookEvent(host, PROMPT, name, printable(conversation) or None, folders, session=session)

    cleared = name == "SessionStart" and payload.get("source") in ("compact", "clear")
    if cleared or name.lower() in _COMPACTIONS or (not name and "trigger" in payload):
        only_considered = host == "gemini" and payload.get("trigger") == "auto"
        return None if only_considered else event._replace(kind=COMPACT)
    if name.lower() in _STOPS or (not name and {"stopReason", "stop_hook_active"} & {*payload}):
        return event._replace(kind=STOP)
    if "tool_input" in payload or "toolArgs" in payload:
        touched = tuple(touches(tool_arguments(payload)))
        # Copilot's own events have no name, and only the gate hooks the one ahead of a tool.
        by_copilot = gated and host == "copilot" and not name and "toolResult" not in payload
        is_ahead = by_copilot or name.lower() in _BEFORE_A_TOOL
        return event._replace(kind=FILE, touches=touched, is_ahead=is_ahead)
    attached = [one for one in _list_at(payload, "attachments") if isinstance(one, dict)]
    prompt = "\n".join([text_at(payload, "prompt"), *(text_at(a, "file_path") for a in attached)])
    if prompt.strip():
        return event._replace(prompt=prompt)
    return event if "prompt" in payload else None


def reply(event: HookEvent, payload: dict[str, object], answer: HookAnswer) -> dict[str, object]:
    """Never "allow", which could skip the user's approval, nor "ask", which hangs some hosts."""
    context = answer.text
    if answer.stops:
        return _refusal(event, context)
    if event.host == "cursor":
        going_on: dict[str, object] = {"continue": True} if event.kind == PROMPT else {}
        return going_on | {"additional_context": context}
    if event.host == "copilot":
        # This replaces the prompt, so the prompt must be in it.
        if transformed := text_at(payload, "transformedPrompt"):
            return {"modifiedTransformedPrompt": f"{transformed}\n\n{context}"}
        return {"additionalContext": context}
    usual = ("BeforeAgent", "AfterTool") if event.host == "gemini" else _CLAUDE_NAMES
    name = event.name or usual[event.kind == FILE]
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}


def _refusal(event: HookEvent, reason: str) -> dict[str, object]:
    if event.host == "gemini":
        return {"decision": "deny", "reason": reason}
    if event.kind == STOP:
        if event.host == "cursor":
            return {"followup_message": reason}
        return {"decision": "block", "reason": reason}
    if event.host == "cursor":
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    denial: dict[str, object] = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    if event.host == "copilot":
        return denial
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse"} | denial}
