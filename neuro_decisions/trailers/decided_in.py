"""`Decided-in:`: the commits that it names, and the lines that it speaks for."""

import re
from collections.abc import Sequence

from neuro_decisions.model.text import shorten
from neuro_decisions.trailers.vocabulary import DECIDED_IN, DECISION, Trailer, plain_key

MOST_COMMITS = 250

_HASH = (
    r"(?i)(?:^|\s*,\s*(?:and\s+)?|\s+and\s+)"
    r"(?:commit\s+|\S+/commit/)?`?([0-9a-f]{4,64})`?(?![\w~^-])"
)


def named_commits(value: str) -> tuple[str, ...]:
    """The hashes that a value starts with; or, where it has none, the value."""
    found: list[str] = []
    position = 0
    while len(found) < MOST_COMMITS and (match := re.compile(_HASH).match(value, position)):
        found.append(match[1].lower())
        position = match.end()
    return tuple(found) or (shorten(value, 80),)


def below(group: Sequence[Trailer]) -> list[tuple[str, ...]]:
    """For each line, what the next `Decided-in:` names, unless a `Decision:` comes between."""
    found = []
    named: tuple[str, ...] = ()
    adjoining = False
    for key, value in reversed(group):
        if key == DECIDED_IN:
            named = (*named_commits(value), *(named if adjoining else ()))[:MOST_COMMITS]
        found.append(named)
        adjoining = key == DECIDED_IN
        if plain_key(key) == DECISION:
            named = ()
    return found[::-1]


def of_record(group: Sequence[Trailer]) -> tuple[str, ...]:
    """What is named for the one record of these lines. Git may have sorted it above."""
    named = below(group)
    start = next((n for n, line in enumerate(group) if plain_key(line.key) == DECISION), 0)
    return named[start] or named[0]
