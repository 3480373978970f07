"""The tools that give verdicts and draft decisions. A docstring here is what a model reads."""

from typing import Annotated

from pydantic import Field

from neuro_decisions.authoring import proposals
from neuro_decisions.facade import Facade
from neuro_decisions.graph import conflicts
from neuro_decisions.mcp.arguments import Id, Strings
from neuro_decisions.mcp.results import Result, brief
from neuro_decisions.status import lookup, verdicts

_FORBID = 'Code that must not appear, in backticks: "`eval($$$)` in src/**".'
_REQUIRE = 'Code that must stay, in backticks: "`pool_size: 5` in app.yaml".'


def invalidate(
    facade: Facade, id: Id, reason: Annotated[str, Field(description="Why it no longer holds.")]
) -> Result:
    """Retracts a decision in this clone, so that nobody is told of it again until it is restored.
    Call it when the user says that a decision no longer holds, or the code shows so beyond doubt;
    never because it is in your way. It makes no commit."""
    (decision,) = facade.ask(verdicts.invalidate, id, reason).ids
    return brief(facade.graded(lookup.get, decision))


def restore(
    facade: Facade, id: Id, reason: Annotated[str, Field(description="What you checked.")] = ""
) -> Result:
    """Says that a decision holds for the code now at HEAD: clears STALE, or overrules what had
    retired it. Call it once you have read its diff in decision_show and found that it still holds.
    It makes no commit, and cannot approve a proposal."""
    ((decision, overruled),) = facade.ask(verdicts.restore, [id], reason=reason).overruled.items()
    return brief(facade.graded(lookup.get, decision)) | {"overruled": overruled}


def propose(
    facade: Facade,
    title: Annotated[str, Field(description='The choice, in a line: "Keep sessions in Redis".')],
    reason: Annotated[str, Field(description="Why it beats the alternatives.")],
    alternatives: Annotated[
        Strings, Field(description='What was turned down, and why: "JWT: cannot be revoked".')
    ],
    context: Annotated[str, Field(description="What called for a decision.")] = "",
    consequences: Annotated[str, Field(description="What follows from it, good and bad.")] = "",
    areas: Annotated[Strings, Field(description="Globs of the files that it governs.")] = [],  # noqa: B006
    subjects: Annotated[Strings, Field(description="Names in the code that it is about.")] = [],  # noqa: B006
    supersedes: Annotated[Strings, Field(description="Ids that its approval retires.")] = [],  # noqa: B006
    forbid: Annotated[Strings, Field(description=_FORBID)] = [],  # noqa: B006
    require: Annotated[Strings, Field(description=_REQUIRE)] = [],  # noqa: B006
) -> Result:
    """Drafts an architecture decision record as a PROPOSED file in the working tree. Only a person
    can put it in force, so tell the user. Call it for a choice that outlasts one commit; a smaller
    one belongs in a `Decision:` trailer. It refuses a draft with no reason or no alternative, and
    one that repeats a decision in force."""
    written = facade.ask(
        proposals.propose,
        title,
        reason,
        alternatives,
        context=context,
        consequences=consequences,
        areas=areas,
        subjects=subjects,
        supersedes=supersedes,
        forbid=forbid,
        require=require,
    )
    decision = facade.ask(lookup.get, written.id)
    for conflict in facade.ask(conflicts.conflicts_of, [decision]):
        facade.warn(conflict.message)
    ask = (
        f"Ask the user to read it; if they agree, they run `neuro-decisions approve {decision.id}`."
    )
    return brief(decision) | {"next": ask}
