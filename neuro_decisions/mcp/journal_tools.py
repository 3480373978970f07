"""The tools that keep and read the journal. A docstring here is what a model reads."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.journal import logbook
from neuro_decisions.mcp.arguments import Limit
from neuro_decisions.mcp.results import Result, brief
from neuro_decisions.review.pulse import pulse, standing_decisions

NodeType = Literal["goal", "decision", "option", "action", "outcome", "observation", "revisit"]
EdgeType = Literal["leads_to", "blocks", "enables", "requires"]
State = Literal["active", "completed", "abandoned"]


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a whole number from 0 to 100")
    return value


def decision_log(
    facade: Facade,
    node_type: NodeType,
    title: Annotated[str, Field(description="One line, of at most 200 characters.")],
    description: Annotated[str, Field(description="The detail; of a choice, its reason.")] = "",
    confidence: Annotated[
        int | None,
        Field(ge=0, le=100, description="How sure you are, from 0 to 100."),
        BeforeValidator(_no_boolean),
    ] = None,
    parent_id: Annotated[
        str, Field(description="The entry, decision or ADR that it follows from.")
    ] = "",
    edge_type: Annotated[EdgeType, Field(description="What the parent does to it.")] = "leads_to",
    status: Annotated[State, Field(description="completed, for what is already done.")] = "active",
) -> Result:
    """Adds an entry to the journal, your working memory across conversations in this clone. In work
    of several steps, log the goal, each decision with its reason, and what a later conversation
    would have to rediscover. Log a rejected option under its decision, with edge_type blocks.
    Returns the new id and the link made."""
    return facade.ask(
        logbook.log,
        node_type,
        title,
        description,
        confidence=confidence,
        parent=parent_id,
        edge_type=edge_type,
        status=status,
    ).to_json()


def decision_update(
    facade: Facade,
    id: Annotated[str, Field(description="A journal entry's id, or its first 4+ characters.")],
    status: State,
    note: Annotated[str, Field(description="How it went, or why it was given up.")] = "",
) -> Result:
    """Completes a journal entry, abandons it, or makes it active again. Call it when a goal or an
    action is done or given up, so that the next conversation does not take it for open work."""
    return facade.ask(logbook.mark, id, status, note).to_json()


def decision_query(
    facade: Facade,
    query_type: Literal["active_goals", "recent_decisions", "search", "pulse"],
    search_term: Annotated[str, Field(description="Words to find; search needs them.")] = "",
    limit: Limit = 10,
) -> Result:
    """Reads the journal. Call it with pulse when you start or resume work: that gives the open
    goals and actions, the most and least confident decisions, and the STALE ones waiting for
    review. For the decisions in commits and ADRs, use decision_search."""
    if query_type == "pulse":
        found = facade.ask(pulse, limit=limit)
        waiting = {"stale": [*map(brief, found.stale)], "proposed": [*map(brief, found.proposed)]}
        return found.to_json() | waiting
    if query_type == "active_goals":
        entries = facade.ask(logbook.find, search_term, node_type="goal", status="active")
    elif query_type == "recent_decisions":
        entries = standing_decisions(facade.ask(logbook.find, search_term))
    elif search_term.strip():
        entries = facade.ask(logbook.find, search_term)
    else:
        raise DecisionsError("a search needs words to find; give them in `search_term`")
    return {"entries": [entry.to_json() for entry in entries[:limit]], "more": len(entries[limit:])}
