"""Asking, once for each plan that the user approves, for the choices in it."""

from zlib import crc32

from neuro_decisions.agents.briefing import Briefing, remember
from neuro_decisions.agents.protocol import SILENCE, HookAnswer, HookEvent
from neuro_decisions.agents.tool_calls import text_at
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.store import turns
from neuro_decisions.store.home import home

_REQUEST = (
    "neuro-decisions: this plan is approved, and its reasons are fresh. If a choice in it "
    "had a real alternative that was turned down, and will outlast one commit, draft it now with "
    "the `propose` tool of the neuro-decisions MCP server, or else with `neuro-decisions add "
    '"TITLE" --status proposed --decision "WHAT, and WHY" --alternative "OPTION: why not"`. '
    "A draft holds only once a person approves it, so tell the user of each. A smaller choice "
    "belongs in a `Decision:` trailer. If the plan had no such choice, do nothing."
)


def result_of(payload: dict[str, object]) -> object:
    return payload.get("tool_response", payload.get("toolResult", payload.get("tool_result")))


def is_approved(result: object) -> bool:
    """Claude Code reports only a plan that was approved. The others say what became of it."""
    if not isinstance(result, dict):
        result = {"llmContent": result}
    said = text_at(result, "llmContent", "textResultForLlm", "text_result_for_llm").lower()
    has_failed = result.get("error") or result.get("resultType", "success") != "success"
    # In Claude Code a subagent's or a teammate's plan is approved by no person.
    is_delegated = result.get("isAgent") or result.get("awaitingLeaderApproval")
    opening = said.partition(".")[0]
    is_refused = said and ("approved" not in opening or "not approved" in opening)
    return not (has_failed or is_delegated or is_refused)


def after_a_plan(
    plan: object, repo: Worktree, event: HookEvent, hook: str, deadline: float
) -> HookAnswer:
    folder = home(repo.status_folder)
    if not turns.is_first(folder, event.session, f"plan {crc32(ascii(plan).encode())}"):
        return SILENCE
    remember(folder, event, hook, "plan", Briefing(_REQUEST, []))
    return HookAnswer(_REQUEST)
