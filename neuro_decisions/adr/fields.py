"""A labelled value in a decision file, and the names that people give to each one."""

import re
from typing import Literal, NamedTuple

from neuro_decisions.model.decision import FORBID, LINK_TYPES, REQUIRE
from neuro_decisions.model.links import SUPERSEDED_BY

EDGES = (*LINK_TYPES, SUPERSEDED_BY)
GUARDS = (FORBID, REQUIRE)

_SYNONYMS = {
    "status": "state, current status, decision status, adr status",
    "date": "decision date, decided, decided on, created",
    "deciders": "decider, decision makers, decision maker, decided by",
    "authors": "author, owner, owners",
    "approved_by": "approver, approvers",
    "areas": "area",
    "subjects": "",
    "title": "",
    "id": "",
    "inferred": "",
    "files": "",
    **dict.fromkeys(GUARDS, ""),
    "supersedes": "supercedes, replaces",
    SUPERSEDED_BY: "superceded by, superseeded by, replaced by",
    "relates_to": "related, related to, related adrs, related decisions, amends, amended by",
    **dict.fromkeys(("overrides", "constrains", "motivates", "implements", "affects"), ""),
    "derives_from": "derived from",
    "context": "context and problem statement, problem statement, problem, background, why, "
    "motivation, issue, context and problem",
    "decision": "decision outcome, decisions, the decision, outcome, what, proposal, "
    "chosen option, solution, proposed solution, resolution, decision and rationale",
    "alternatives": "alternatives considered, considered alternatives, rejected alternatives, "
    "alternatives rejected, rejected options, other options, other options considered, "
    "alternative approaches, alternative solutions, alternative options, "
    "rejected, ruled out, alternatives ruled out, rejected approaches",
    "options": "considered options, options considered",
    "comparison": "pros and cons of the options, pros and cons of options, "
    "pros and cons of the alternatives",
    "consequences": "positive consequences, negative consequences, implications, consequence",
    "confirmation": "validation",
    "links": "references, more information, see also",
    "metadata": "meta, details",
}
_KEYS = {
    name: key
    for key, names in _SYNONYMS.items()
    for name in (key.replace("_", " "), *filter(None, names.split(", ")))
}


class Span(NamedTuple):
    start: int
    end: int


class Field(NamedTuple):
    """One value, with its place in the text, so that it can be changed and nothing else."""

    key: str
    style: Literal["yaml", "toml", "line", "definition", "row", "cell", "statement", "badge"]
    text: str
    value: Span
    whole: Span  # what to remove to be rid of it
    items: tuple[str, ...] = ()  # of a list in front matter

    @property
    def in_front_matter(self) -> bool:
        return self.style in ("yaml", "toml")


class Slot(NamedTuple):
    """Where front matter takes a new field, and what must stand on each side of it."""

    at: int
    before: str = ""
    after: str = "\n"


def key_of(label: str) -> str | None:
    """The field or section that a label names, whatever its case, numbering or decoration."""
    label = re.sub(r"<!--.*|\(.*|(?<=[a-z])(?=[A-Z][a-z])", " ", label[:80])  # supersededBy
    return _KEYS.get(" ".join(re.findall(r"[^\W\d_]+", label.casefold())))
