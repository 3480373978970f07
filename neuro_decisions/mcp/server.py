"""The server: which tools it has, and how one call is run."""

import difflib
import inspect
import os
import time
from collections.abc import Callable
from typing import Any

import anyio.to_thread
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError, ToolError
from mcp.types import CallToolResult, InputRequiredResult, Resource, TextContent, ToolAnnotations
from pydantic import ValidationError

from neuro_decisions import __version__
from neuro_decisions.errors import Busy, DecisionsError, UnknownDecision
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.mcp import journal_tools, read_tools, review_tools, write_tools
from neuro_decisions.mcp.instructions import INSTRUCTIONS
from neuro_decisions.mcp.results import Result, as_text, bounded
from neuro_decisions.model.decision import title_of
from neuro_decisions.model.deeds import accounted
from neuro_decisions.model.identity import SCHEME
from neuro_decisions.model.text import shorten
from neuro_decisions.recall.rendering import inert
from neuro_decisions.search.query import query

Tool = Callable[..., Result]

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_SETS = _ADDS.model_copy(update={"idempotent_hint": True})
_OVERRULES = _SETS.model_copy(update={"destructive_hint": True})
_TOOLS: tuple[tuple[Tool, str, ToolAnnotations], ...] = (
    (read_tools.why, "Why is this code so?", _READS),
    (read_tools.decision_search, "Search decisions", _READS),
    (read_tools.decision_show, "Show a decision", _READS),
    (read_tools.governed_by, "Decisions that govern files", _READS),
    (read_tools.impact, "What a decision touches", _READS),
    (read_tools.check, "Check a change", _READS),
    (review_tools.review_queue, "Decisions that wait for review", _READS),
    (review_tools.suggest_verdict, "Suggest a verdict", _SETS),
    (write_tools.invalidate, "Retract a decision", _OVERRULES),
    (write_tools.restore, "Say that a decision holds", _OVERRULES),
    (write_tools.propose, "Propose a decision", _ADDS),
    (journal_tools.decision_log, "Add to the journal", _ADDS),
    (journal_tools.decision_update, "Complete or abandon an entry", _SETS),
    (journal_tools.decision_query, "Read the journal", _READS),
)

_SECONDS_FOR_A_CALL = 45  # Codex gives up after 60
_SECONDS_FOR_A_LISTING = 3  # a host lists resources while it starts
_MOST_RESOURCES = 100
_LONGEST_ERROR = 1_000
_WORDS_TO_FIND = {"query", "question", "search_term", "text"}
_JSON = "application/json"
_EXPECTED = (DecisionsError, OSError)


def _remark_on(ws: Workspace) -> None:
    for complaint in (*ws.complaints, *ws.verdicts.losses()):
        ws.warn(complaint)
    if ws.shallow:
        ws.warn("this clone is shallow, so older decisions are missing")


def _run(work: Callable[[Facade], Result], seconds: float = _SECONDS_FOR_A_CALL) -> Result:
    warnings: dict[str, None] = {}
    facade = Facade(
        lambda: locate(os.curdir, inherit=True),
        warn=warnings.setdefault,
        on_open=_remark_on,
        deadline=time.monotonic() + seconds,
    )
    try:
        with accounted():
            result = work(facade)
    except Busy as error:
        raise Busy(f"{error}. A long scan goes on in the background; call again soon.") from None
    return result | {"warnings": list(warnings)} if warnings else result


def _handler(tool: Tool) -> Callable[..., CallToolResult]:
    """The tool as the SDK sees it: without its facade."""

    def handle(**arguments: Any) -> CallToolResult:
        try:
            result = bounded(_run(lambda facade: tool(facade, **arguments)))
        except _EXPECTED as error:
            return _refusal(str(error))
        # No structured copy: a host would encode that afresh for the model, without our escapes.
        return CallToolResult(content=[TextContent(type="text", text=as_text(result))])

    _, *parameters = inspect.signature(tool).parameters.values()
    vars(handle)["__signature__"] = inspect.Signature(parameters, return_annotation=CallToolResult)
    handle.__annotations__ = {p.name: p.annotation for p in parameters} | {"return": CallToolResult}
    handle.__name__ = tool.__name__
    return handle


def _quoted(text: str, width: int) -> str:
    """For the few places that are plain text, and not JSON."""
    return shorten(" ".join(map(inert, text[: width + 1].split("\n"))), width)


def _meant(key: str, missing: set[str]) -> list[str]:
    """The argument that an unknown one was a try at, if any."""
    namesakes = sorted(missing & _WORDS_TO_FIND) if key in _WORDS_TO_FIND else []
    return namesakes or difflib.get_close_matches(key[:100], missing, 1)


def _refusal(message: str) -> CallToolResult:
    text = TextContent(type="text", text=_quoted(message, _LONGEST_ERROR))
    return CallToolResult(content=[text], is_error=True)


def _read_decision(id: str) -> str:
    try:
        return as_text(bounded(_run(lambda facade: read_tools.decision_show(facade, id))))
    except _EXPECTED as error:
        kind = ResourceNotFoundError if isinstance(error, UnknownDecision) else ResourceError
        raise kind(_quoted(str(error), _LONGEST_ERROR)) from None


def _newest_decisions() -> list[Resource]:
    def listed(facade: Facade) -> Result:
        return {"titles": {d.id: title_of(d) for d in facade.ask(query, limit=_MOST_RESOURCES)}}

    try:
        titles = _run(listed, _SECONDS_FOR_A_LISTING)["titles"]
    except _EXPECTED:
        return []  # an error here would make a host drop the server; a tool's call will explain
    return [
        Resource(uri=SCHEME + one, name=one, title=_quoted(title, 200), mime_type=_JSON)
        for one, title in titles.items()
    ]


class _Server(MCPServer[None]):
    async def list_resources(self) -> list[Resource]:
        return await anyio.to_thread.run_sync(_newest_decisions)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Any = None
    ) -> CallToolResult | InputRequiredResult:
        """Takes null for "not given", and says in a line what is wrong with the arguments."""
        tool = next((tool for tool, *_ in _TOOLS if tool.__name__ == name), None)
        _, *known = inspect.signature(tool).parameters if tool else ("",)
        given = {key: value for key, value in arguments.items() if value is not None}
        # The SDK drops what it does not know. Hosts add arguments of their own, so only a near
        # miss is refused: `parent` would otherwise store an entry with no parent.
        for key in given.keys() - set(known):
            if meant := _meant(key, set(known) - given.keys()):
                return _refusal(f"{name} has no argument `{key}`; did you mean `{meant[0]}`?")
        for key, value in given.items():
            if any("\0" in str(item) for item in (value if isinstance(value, list) else [value])):
                return _refusal(f"`{key}` holds a NUL character; send it without")
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            faults = (f"`{e['loc'][0]}`: {e['msg']}" for e in error.__cause__.errors())
            return _refusal(f"{'; '.join(faults)}. {name} takes {', '.join(known)}.")


def serve() -> None:
    """Answers on stdin and stdout, for the repository around the current folder."""
    server = _Server(
        "neuro-decisions", instructions=INSTRUCTIONS, version=__version__, log_level=None
    )
    for tool, title, hints in _TOOLS:
        description = " ".join((tool.__doc__ or "").split())
        server.add_tool(_handler(tool), title=title, description=description, annotations=hints)
    server.resource(
        f"{SCHEME}{{id}}",
        name="decision",
        description="A decision or a journal entry, as decision_show gives it.",
        mime_type=_JSON,
    )(_read_decision)
    server.run()
