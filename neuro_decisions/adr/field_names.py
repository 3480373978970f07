"""The names that people give to each field and section of a decision file."""

import re

from neuro_decisions.adr.languages import everywhere, listed, unaccented
from neuro_decisions.model.decision import FORBID, REQUIRE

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
    **dict.fromkeys((FORBID, REQUIRE), ""),
    "supersedes": "supercedes, replaces",
    "superseded_by": "superceded by, superseeded by, replaced by",
    "relates_to": "related, related to, related adrs, related decisions, amends, amended by",
    **dict.fromkeys(("overrides", "constrains", "motivates", "implements", "affects"), ""),
    "derives_from": "derived from",
    "context": "context and problem statement, problem statement, problem, background, why, "
    "motivation, issue, context and problem",
    "decision": "decision outcome, decisions, the decision, outcome, what, proposal, "
    "chosen option, chosen solution, final decision, decision made, solution, "
    "proposed solution, resolution, decision and rationale",
    "alternatives": "alternatives considered, considered alternatives, rejected alternatives, "
    "alternatives rejected, rejected options, other options, other options considered, "
    "alternative approaches, alternative solutions, alternative options, "
    "rejected, ruled out, alternatives ruled out, rejected approaches",
    "options": "considered options, options considered, possible options, options analysis",
    "comparison": "pros and cons of the options, pros and cons of options, "
    "pros and cons of the alternatives",
    "consequences": "positive consequences, negative consequences, implications, consequence",
    "confirmation": "validation",
    "links": "references, more information, see also",
    "metadata": "meta, details",
}
# Unlike "Solution" or "Proposal", these head a decision and nothing else.
_DECIDED = "decision, decision outcome, the decision, chosen option, final decision, decision made"
_MAY_CONCLUDE_ANYTHING = ("判断", "結論", "结论")
_CJK = r"[^\x00-\u303f]"
_LABEL_PARTS = re.compile(rf"[/|／・]|(?<=[a-z]) ?(?={_CJK})|(?<={_CJK}) ?(?=[a-z])")


def _words(label: str) -> str:
    label = re.sub(r"^\W*[一二三四五六七八九十]+[、.．]|(?<=[a-z])(?=[A-Z][a-z])", " ", label)
    return " ".join(re.findall(r"[^\W\d_]+", unaccented(label)))  # supersededBy


_KEYS = {
    _words(name): key
    for key, names in _SYNONYMS.items()
    for name in (key, *listed(names), *everywhere("labels", key))
}
SURELY_DECIDED = {
    _words(name)
    for name in (*listed(_DECIDED), *everywhere("labels", "decision"))
    if name not in _MAY_CONCLUDE_ANYTHING
}


def _names(label: str) -> list[str]:
    """One; or, where it is said in two languages, each."""
    label, _, remark = label[:80].partition("<!--")[0].replace("（", "(").partition("(")
    if (name := _words(label)) in _KEYS:
        return [name]
    parts = [_words(part) for part in _LABEL_PARTS.split(label.lower())]
    if all(part in _KEYS for part in parts):
        return parts
    translated = name and not re.search("[a-z]", name) and _words(remark) in _KEYS
    return [_words(remark)] if translated else []


def key_of(label: str) -> str | None:
    """The field or section that a label names, whatever its case, numbering or decoration."""
    return next((_KEYS[name] for name in _names(label)), None)


def is_surely_decision(label: str) -> bool:
    return not SURELY_DECIDED.isdisjoint(_names(label))
