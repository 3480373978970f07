"""How an objection is put to the agent. All that comes from the repository stays in the frame."""

from collections.abc import Sequence

from neuro_decisions.agents.briefing import Briefing
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, Staleness
from neuro_decisions.recall.rendering import Match, for_agents
from neuro_decisions.status.lookup import load_unguarded

RECORD_WHY = (
    "record why in the commit message: a new `Decision:` with `Supersedes: ID` under it, or "
    "`Reaffirms: ID` if the decision still holds and no guard is broken."
)

_MOST_DECISIONS = 5
_MOST_BYTES = 6000
_THE_REST = "too; `neuro-decisions check` lists them"


def _as_match(objection: Decision) -> Match:
    """It is not STALE by this change until that is committed."""
    change = objection.stale or Staleness(())
    place = f", in {change.files[0]}" if change.files and not change.broken else ""
    evidence = change.evidence or "a line that it wrote has changed"
    return Match(objection._replace(stale=None), conflict=evidence + place, brief=True)


def quoted(ws: Workspace, objections: Sequence[Decision], opening: str, advice: str) -> Briefing:
    matches = [*map(_as_match, objections[:_MOST_DECISIONS])]
    more = len(objections) - len(matches)
    text, fitted = for_agents(matches, more, _MOST_BYTES, lambda t: len(t.encode()), _THE_REST)
    if fitted == 1:
        advice = advice.replace(": ID", f": {objections[0].id}")
    at_head = load_unguarded(ws, [objection.id for objection in objections[:fitted]])
    return Briefing(f"{opening}\n\n{text}\n\n{advice}", at_head)
