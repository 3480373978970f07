"""What a client and a hub agree on: names, limits, and the shape of a publication."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from neuro_decisions.errors import DecisionsError
from neuro_decisions.following.published import Published, read_decision
from neuro_decisions.model.decision import DRIFTS, STATUSES, Decision
from neuro_decisions.model.identity import REPOSITORY
from neuro_decisions.model.text import shorten, storable

API = "/api/v1"
LARGEST_PUBLICATION = 32 << 20  # bytes of one request
LARGEST_QUESTION = 64 << 10  # of any other
LONGEST_QUESTION = 2_000  # characters
MOST_DECISIONS = 50_000  # of one repository, and as many links from its plain commits
MOST_ITEMS = 1_000  # in any list of a decision, and ancestors of a head
MOST_ANSWERS = 200
DEEPEST = 5

ID, COMMIT = "[0-9a-f]{12}", "[0-9a-f]{40}(?:[0-9a-f]{24})?"

Shape = dict[str, Any]


def repository_name(typed: str) -> str:
    """In lower case, as forges do not tell cases apart."""
    if len(typed) > 200 or not re.fullmatch(REPOSITORY, typed):
        raise DecisionsError(
            f"'{shorten(typed, 80)}' is not a repository's name; write it as acme/billing"
        )
    return typed.lower()


def sendable(value: Any) -> Any:
    """Without what a database cannot hold, and with each list within its limit."""
    if isinstance(value, str):
        return storable(value).replace("\0", "\ufffd")
    if isinstance(value, list | tuple):
        return [sendable(item) for item in value[:MOST_ITEMS]]
    return {key: sendable(v) for key, v in value.items()} if isinstance(value, dict) else value


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def outgoing(published: Published) -> Shape:
    shape: Shape = sendable(published.to_json())
    for breach in (shape["stale"] or {}).get("broken", ()):
        del breach["text"]  # a line of code
    return shape | {"digest": digest(shape)}


def incoming(shape: Mapping[str, Any]) -> Decision:
    """Raises ValueError if a field that is printed as it stands is not what it should be."""
    found = read_decision(shape, shape["repository"])
    drift = found.stale and found.stale.drift
    sound = (
        re.fullmatch(f"{REPOSITORY}#{ID}", found.reference)
        and found.status in STATUSES
        and drift in (None, *DRIFTS)
        and (found.commit is None or re.fullmatch(COMMIT, found.commit))
    )
    if not sound:
        raise ValueError("a decision is malformed")
    return found
