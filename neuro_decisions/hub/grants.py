"""What a token may do."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.text import shorten

EVERY = "*"


class Grant(NamedTuple):
    name: str
    read: tuple[str, ...]  # patterns of repositories
    publish: tuple[str, ...]
    created: str = ""
    hashed: str = ""


def pattern(typed: str) -> str:
    """`acme/billing`, `acme/*` or `*`."""
    is_whole = "/" in typed.strip("/") or "*" in typed
    if not (is_whole and re.fullmatch(r"[A-Za-z0-9_.+*/-]{1,200}", typed)):
        raise DecisionsError(
            f"'{shorten(typed, 80)}' names no repository; write acme/billing, or 'acme/*'"
        )
    return typed.lower()


def covers(patterns: Iterable[str], repository: str) -> bool:
    return any(fnmatchcase(repository, one) for one in patterns)
