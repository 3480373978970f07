"""The trailers that we read, and how a line names one."""

import re

from neuro_decisions.model.tuples import NamedTuple

DECISION = "Decision"
SUBJECTS = "Subjects"
DECIDED_IN = "Decided-in"
REJECTED_KEYS = ("Rejected", "Ruled-out")
CONSTRAINT_KEYS = ("Constraint", "Directive", "Limit", "Warn")
REASON_KEYS = (*REJECTED_KEYS, *CONSTRAINT_KEYS)
DETAIL_KEYS = (
    *("Confidence", "Scope-risk", "Reversibility", "Tested", "Not-tested", "Related"),
    *("Record-Id", "Follows", "Blast", "Undo", "Certainty", "Verified", "Unverified"),
    *("Evidence", "Provenance"),
)
VERDICT_KEYS = ("Supersedes", "Invalidates", "Reaffirms", "Takes-back")
LINK_KEYS = (
    *("Overrides", "Constrains", "Relates-to", "Motivates", "Implements", "Affects"),
    "Derives-from",
)
GUARD_KEYS = ("Forbid", "Require")
KEYS = (
    *(DECISION, SUBJECTS, DECIDED_IN),
    *(*REASON_KEYS, *DETAIL_KEYS, *VERDICT_KEYS, *LINK_KEYS, *GUARD_KEYS),
)

_CANONICAL = {key.lower(): key for key in KEYS}
KEYED = re.compile(r"([A-Za-z][\w-]{0,40}|BREAKING CHANGE)[ \t\xa0]{0,3}[:：](?!:)(.*)")


class Trailer(NamedTuple):
    key: str  # spelt as in KEYS
    value: str  # wrapped lines joined by one space


def known_key(line: str) -> str | None:
    """The key that a line starts with, in its usual spelling, if it is one of ours."""
    match = (":" in line or "：" in line) and KEYED.match(line)
    if not match:
        return None
    key = _CANONICAL.get(match[1].lower().replace("_", "-"))
    if key in GUARD_KEYS and match[2].lstrip().removeprefix("\\")[:1] not in ("`", ""):
        return None  # without a pattern in backticks, it is prose
    return key
