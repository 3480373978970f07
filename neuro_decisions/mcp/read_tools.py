"""The tools that change nothing. A docstring here is what a model reads."""

from typing import Annotated, Literal

from pydantic import Field

from neuro_decisions.authoring import promote
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade, with_drift
from neuro_decisions.history import answers
from neuro_decisions.history.quotes import NOT_DECISIONS, QuotedCommit
from neuro_decisions.hub_client.asking import HubAnswer, HubQuestions
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.mcp.arguments import AskHub, Id, Limit, Strings
from neuro_decisions.mcp.results import Result, brief, whole
from neuro_decisions.model.decision import IN_FORCE, STATUSES, Decision
from neuro_decisions.model.journal import ABANDONED
from neuro_decisions.recall import governance
from neuro_decisions.recall import why as asking
from neuro_decisions.recall.bearing import context_note
from neuro_decisions.review import check as checking
from neuro_decisions.review import show
from neuro_decisions.review.pending import Pending
from neuro_decisions.search import query as search
from neuro_decisions.search.revisit import revisit

Status = Literal[
    "IN_FORCE", "ALL", "ACTIVE", "STALE", "INVALIDATED", "SUPERSEDED", "DEPRECATED", "PROPOSED"
]
_MOST_FOR_A_PATH = 10
_MOST_PATHS = 300  # more would not fit in a result


def _history(quotes: list[QuotedCommit]) -> Result:
    notice = f"These are {NOT_DECISIONS}. `keep` commits one as a decision: ask the user first."
    return {"history_notice": notice, "history": [one.to_json() for one in quotes]}


def _hub(facade: Facade) -> HubQuestions:
    return HubQuestions(facade.locate().here)


def _from_hub(answer: HubAnswer) -> Result:
    found = zip(answer.shapes(), answer.matches, strict=True)
    decisions = [brief(shape) | {"conflict": match.conflict or None} for shape, match in found]
    warnings = {"warnings": [answer.note]} if answer.note else {}
    return {"decisions": decisions, "more": answer.more, **warnings}


def why(
    facade: Facade,
    question: Annotated[
        str,
        Field(description="A name from the code, a file, a folder, PATH:LINE, or a question."),
    ],
    limit: Limit = 10,
    history: Annotated[
        bool, Field(description="Quote only ordinary commit messages, and no decision.")
    ] = False,
    hub: AskHub = False,
) -> Result:
    """Why is this code as it is? Gives the decisions in force about a function, class, file or
    line, the best first, with the alternatives that were rejected. Call it before you change,
    simplify or remove code whose purpose you are unsure of. It matches names and paths, and
    failing those the question's words: such a decision is `loose`, and only may bear on it. When
    no decision answers, `history` quotes the commit messages that do; those are not decisions."""
    if hub and history:
        raise DecisionsError("a hub has no commit messages; leave out `hub` or `history`")
    if hub:
        return _from_hub(_hub(facade).why(question, limit))
    if history:
        quotes = facade.ask(answers.from_history, question, limit)
        return {"decisions": [], "more": 0} | _history(quotes)
    matches, more, near_misses = facade.ask(asking.why, question, limit)
    found = [
        brief(m.decision)
        | {"conflict": m.conflict or None}
        | {label.lower(): text for label, text in context_note(m.decision, m.words)}
        for m in matches
    ]
    result: Result = {"decisions": found, "more": more}
    if not (found or more) and (quotes := facade.ask(answers.failing_decisions, question, limit)):
        result |= _history(quotes)
    return result | ({"did_you_mean": near_misses} if near_misses else {})


def decision_search(
    facade: Facade,
    query: Annotated[
        str, Field(description='Words to find; "quotes" make a phrase. Empty lists the newest.')
    ] = "",
    status: Annotated[Status, Field(description="IN_FORCE is ACTIVE and STALE.")] = "IN_FORCE",
    path: Annotated[str, Field(description="Only those about this file, folder or glob.")] = "",
    mode: Annotated[
        Literal["keyword", "semantic", "hybrid"],
        Field(description="The last two also match by meaning, if set up. A hub does so unasked."),
    ] = "keyword",
    limit: Limit = 10,
    offset: Annotated[int, Field(ge=0, description="Skip this many, for the next page.")] = 0,
    hub: AskHub = False,
    repository: Annotated[str, Field(description="With hub: only acme/billing, or acme/*.")] = "",
    depth: Annotated[int, Field(ge=0, description="With hub: follow links this far.")] = 0,
) -> Result:
    """Searches the words of the decisions in commits and ADRs. Call it before you choose a library,
    a format or a design, to learn whether that was already settled or tried; status ALL includes
    the retired ones. For your own journal, use decision_query."""
    statuses = {"IN_FORCE": IN_FORCE, "ALL": STATUSES}.get(status, (status,))
    if hub or repository or depth:
        answer = _hub(facade).search(
            query,
            mode=None if mode == "keyword" else mode,  # it cannot be told from the default
            statuses=statuses,
            repositories=[repository] if repository else [],
            path=path or None,
            depth=depth,
            limit=limit,
            offset=offset,
        )
        return _from_hub(answer)

    def page(ws: Workspace) -> tuple[list[Decision], int]:
        filters = search.Filters(path=ws.from_root(path) or None)
        found = search.query(ws, query, statuses=statuses, filters=filters, mode=mode)[offset:]
        return with_drift(ws, found[:limit]), len(found[limit:])

    decisions, more = facade.ask(page)
    return {"decisions": [brief(decision) for decision in decisions], "more": more}


def decision_show(facade: Facade, id: Id, hub: AskHub = False) -> Result:
    """One decision or journal entry in full: its reasons, links and status history and, if it is
    STALE, the diff since it was decided. Call it to judge whether a STALE decision still holds. A
    journal decision comes with `trailers`, ready for the end of a commit message."""
    shown = _hub(facade).show(id) if hub else facade.ask(show.show, id)
    shape = whole(shown.to_json())
    if shown.entry and shown.entry.node_type == "decision" and shown.entry.status != ABANDONED:
        shape["trailers"] = facade.ask(promote.prepare, shown.entry.id).trailers
    return shape


def governed_by(
    facade: Facade,
    paths: Annotated[
        Strings,
        Field(description="Files, absolute or from the repository's root. They need not exist."),
    ],
) -> Result:
    """Cites the decisions in force for each of several files. Call it with the files that you plan
    to edit or create, or with the hits of a search, then read those that matter with why or
    decision_show."""
    if not paths:
        raise DecisionsError("`paths` is empty; name at least one file")
    found = facade.ask(governance.governed_by, paths[:_MOST_PATHS])
    listed = [
        {
            "path": path,
            "governed_by": [governance.citation(d) for d in decisions[:_MOST_FOR_A_PATH]],
            "total": len(decisions),
        }
        for path, decisions in found.items()
    ]
    return {"paths": listed, "more": len(paths[_MOST_PATHS:])}


def impact(
    facade: Facade,
    id: Annotated[str, Field(description='An id, ADR-7, or words such as "move off Supabase".')],
    depth: Annotated[int, Field(ge=0, description="How far to follow links.")] = 3,
    hub: AskHub = False,
) -> Result:
    """What revisiting a decision would touch: its commits, pull requests, files, tests and tickets,
    and the decisions that lean on it, each with a citation. Call it before you reverse or replace
    one."""
    found = _hub(facade).impact(id, depth) if hub else facade.graded(revisit, id, depth=depth)
    return found.to_json() | {"decision": brief(found.decision)}


def check(
    facade: Facade,
    range: Annotated[
        str, Field(description="Commits, such as main..HEAD. Empty checks uncommitted edits.")
    ] = "",
    staged: Annotated[bool, Field(description="Check only what is staged.")] = False,
    limit: Limit = 10,
) -> Result:
    """The earlier decisions whose code a change touches, the worst first. Call it after editing and
    before you commit. Where `change.drift` is direct or partial, see that the decision still holds
    and end the commit message with `Reaffirms: ID`; if it does not, tell the user."""
    touches = facade.ask(
        lambda ws: checking.check(ws, Pending(ws.repo, range or None, staged=staged))
    )
    return {
        "decisions": [brief(touch.to_json(None)) for touch in touches[:limit]],
        "more": len(touches[limit:]),
    }
