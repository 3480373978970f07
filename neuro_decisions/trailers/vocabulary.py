"""The trailers that we read, and how a line names one."""

import re

from neuro_decisions.model.tuples import NamedTuple

DECISION = "Decision"
SUBJECTS = "Subjects"
DECIDED_IN = "Decided-in"
LORE_ID = "Lore-id"
FORMER_ID = "Former-id"
REJECTED_KEYS = ("Rejected", "Ruled-out")
CONSTRAINT_KEYS = ("Constraint", "Directive", "Limit", "Warn")
REASON_KEYS = (*REJECTED_KEYS, *CONSTRAINT_KEYS)
DETAIL_KEYS = (
    *("Confidence", "Scope-risk", "Reversibility", "Tested", "Not-tested", "Related"),
    *("Record-Id", "Follows", "Blast", "Undo", "Certainty", "Verified", "Unverified"),
    *("Evidence", "Provenance", LORE_ID, "Depends-on"),
)
VERDICT_KEYS = ("Supersedes", "Invalidates", "Reaffirms", "Takes-back")
LINK_KEYS = (
    *("Overrides", "Constrains", "Relates-to", "Motivates", "Implements", "Affects"),
    "Derives-from",
)
GUARD_KEYS = ("Forbid", "Require")
# Those that the first reading did not know: see former_ids.py.
LATER_KEYS = (*GUARD_KEYS, LORE_ID, FORMER_ID, "Depends-on")
# Contextual commits write `decision(scope):`. Those without a key of ours are prose.
ACTIONS = {
    "decision": DECISION,
    "rejected": "Rejected",
    "constraint": "Constraint",
    "intent": "",
    "learned": "",
}
SCOPED = rf"(?i:{'|'.join(ACTIONS)})\([\w@./,'* -]{{1,56}}\)"
KEYS = (
    *(DECISION, SUBJECTS, DECIDED_IN, FORMER_ID),
    *(*REASON_KEYS, *DETAIL_KEYS, *VERDICT_KEYS, *LINK_KEYS, *GUARD_KEYS),
)

_CANONICAL = {key.lower(): key for key in KEYS}
_ACTION = rf"({SCOPED})[ \t\xa0]{{0,3}}[:：](?!:)"
KEYED = re.compile(r"([A-Za-z][\w-]{0,40}|BREAKING CHANGE)[ \t\xa0]{0,3}[:：](?!:)(.*)")


class Trailer(NamedTuple):
    key: str  # spelt as in KEYS, or as `decision(scope)`
    value: str  # wrapped lines joined by one space


def plain_key(key: str) -> str:
    """`Decision` for `decision(scope)`."""
    return ACTIONS[key.partition("(")[0]] if key.endswith(")") else key


def scope_of(key: str) -> str:
    return key.partition("(")[2][:-1]


def known_key(line: str) -> str | None:
    """The key that a line starts with, in its usual spelling, if it is one of ours."""
    if ":" not in line and "：" not in line:
        return None
    if not (match := KEYED.match(line)):
        action = "(" in line[:12] and re.match(_ACTION, line)
        return action[1].lower() if action else None
    key = _CANONICAL.get(match[1].lower().replace("_", "-"))
    if key in GUARD_KEYS and match[2].lstrip().removeprefix("\\")[:1] not in ("`", ""):
        return None  # without a pattern in backticks, it is prose
    return key
