"""What each host writes to a hook's stdin, and what it takes back."""

from neuro_decisions.agents.tool_calls import text_at, touches
from neuro_decisions.model.text import printable
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.signals.focus import FileAccess

PROMPT = "prompt"
FILE = "file"
COMPACT = "compact"

_COMPACTIONS = ("precompact", "postcompact", "precompress")
_CLAUDE_NAMES = ("UserPromptSubmit", "PreToolUse")


class HookEvent(NamedTuple):
    host: str  # who really sent it, whichever host's settings named the hook
    kind: str
    name: str  # the host's own name for it
    conversation: str | None  # None when the host does not say
    folders: tuple[str, ...]  # where the agent works, the current folder first
    prompt: str = ""
    touches: tuple[FileAccess, ...] = ()

    @property
    def is_read(self) -> bool:
        return self.kind == FILE and all(touch.is_read for touch in self.touches)


def sender(configured: str, payload: dict[str, object]) -> str:
    """Cursor and Copilot also run the hooks that they find in Claude Code's settings."""
    if configured != "claude":
        return configured
    if "cursor_version" in payload:
        return "cursor"
    return "copilot" if "timestamp" in payload and "permission_mode" not in payload else "claude"


def _list_at(payload: dict[str, object], key: str) -> list[object]:
    return found if isinstance(found := payload.get(key), list) else []


def read_event(configured: str, payload: dict[str, object]) -> HookEvent | None:
    """None for an event that we have no part in."""
    name = text_at(payload, "hook_event_name")
    conversation = text_at(payload, "conversation_id", "session_id", "sessionId")
    places = [payload.get("cwd"), *_list_at(payload, "workspace_roots")]
    folders = tuple(place for place in places if isinstance(place, str) and place)
    host = sender(configured, payload)
    # A subagent shares its parent's session, and none of its context.
    if conversation and (agent := text_at(payload, "agent_id")):
        conversation += f"/{agent}"
    if conversation and host == "gemini":
        from neuro_decisions.agents.transcripts import last_summary, running_subagent

        transcript = text_at(payload, "transcript_path")
        agent = running_subagent(transcript, conversation) if "tool_input" in payload else ""
        conversation += f"/{agent}" if agent else f"@{last_summary(transcript)}"
    event = HookEvent(host, PROMPT, name, printable(conversation) or None, folders)

    cleared = name == "SessionStart" and payload.get("source") in ("compact", "clear")
    if cleared or name.lower() in _COMPACTIONS or (not name and "trigger" in payload):
        only_considered = host == "gemini" and payload.get("trigger") == "auto"
        return None if only_considered else event._replace(kind=COMPACT)
    if host == "cursor" and name.lower() == "pretooluse":
        return None  # it would drop the answer, which would then count as told
    if "tool_input" in payload or "toolArgs" in payload:
        touched = tuple(touches(payload.get("tool_input", payload.get("toolArgs"))))
        return event._replace(kind=FILE, touches=touched) if touched else None
    attached = [one for one in _list_at(payload, "attachments") if isinstance(one, dict)]
    prompt = "\n".join([text_at(payload, "prompt"), *(text_at(a, "file_path") for a in attached)])
    return event._replace(prompt=prompt) if prompt.strip() else None


def reply(event: HookEvent, payload: dict[str, object], context: str) -> dict[str, object]:
    """Only ever context: never a permission, which could skip the user's approval."""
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
