"""Drafts that only a person's `approve` puts in force, and those not worth a person's time."""

import re
from collections.abc import Sequence

from neuro_decisions.authoring import decision_files
from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, PROPOSED, Decision, Link, cite, title_of
from neuro_decisions.model.similarity import chosen_part, terms
from neuro_decisions.search.duplicates import near_duplicates
from neuro_decisions.status import lookup

_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:n/?a|none|null|nil|nothing|unknown|tb[ad]|todo|because|not applicable"
    r"|no(?:ne)?(?: other| real| good| viable)?(?: reasons?| alternatives?| options?)?"
    r"(?: (?:was |were )?(?:given|considered|found|known|available|needed))?)?\W*"
)


def _adds_to(title: str, text: str) -> bool:
    """Whether a reason or an alternative says anything that the title does not."""
    if len(text) < 100 and _PLACEHOLDER.fullmatch(text):
        return False
    return bool(terms(text) - terms(f"{title} because"))


def repeated(ws: Workspace, title: str, reason: str, replaced: Sequence[str]) -> Decision | None:
    """The decision, in force or proposed, that already says this, bar those that it replaces."""
    allowed = {lookup.resolve(ws, reference) for reference in replaced}
    for phrasing in (f"{title} — {reason}", f"{title}, because {reason}"):
        for same in near_duplicates(ws, phrasing, statuses=(*IN_FORCE, PROPOSED)):
            if same.id not in allowed:
                return same
    return None


def propose(
    ws: Workspace,
    title: str,
    reason: str,
    alternatives: Sequence[str],
    *,
    context: str = "",
    consequences: str = "",
    areas: Sequence[str] = (),
    subjects: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    forbid: Sequence[str] = (),
    require: Sequence[str] = (),
) -> decision_files.Written:
    """Refuses a draft with no reason or no alternative, and one that repeats a decision."""
    # A title may go on to give its reason, or to name what it turns down.
    chosen = chosen_part(title) or title
    if not _adds_to(chosen, reason) or terms(reason) == terms(title):
        raise DecisionsError(
            "nothing was proposed, as the draft gives no reason. Say in `reason` what makes this "
            "choice better than the alternatives."
        )
    alternatives = [
        text for text in alternatives if _adds_to("", text) and terms(text) != terms(chosen)
    ]
    if not alternatives:
        raise DecisionsError(
            "nothing was proposed, as the draft names no alternative. List in `alternatives` what "
            "was turned down, and why; where there was no choice, there is no decision to record."
        )
    if same := repeated(ws, title, reason, supersedes):
        way_out = (
            "It is waiting for a person's approval."
            if same.status == PROPOSED
            else f"Follow it; or, to replace it, propose again with {same.id} in `supersedes`."
        )
        raise DecisionsError(
            f'nothing was proposed, as the draft repeats {same.id}, "{title_of(same)}" '
            f"({same.status}, {cite(same.commit, same.path)}). {way_out}"
        )
    draft = decision_files.Draft(
        title,
        context=context,
        decision=reason,
        consequences=consequences,
        alternatives=alternatives,
        areas=areas,
        subjects=subjects,
        forbid=forbid,
        require=require,
        status="proposed",
        links=[Link("supersedes", reference) for reference in supersedes],
    )
    return decision_files.add(ws, draft, force=True)
