"""What a verdict did, kept for the page that it leads to."""

import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_MOST_KEPT = 100


class Notice(NamedTuple):
    done: str  # "Restored"
    ids: Sequence[str]
    commit: str | None = None
    remarks: Sequence[str] = ()
    local: str = ""  # said where no commit was made
    undo: str = ""  # the action that takes it back
    tokens: Mapping[str, str] = {}  # by id: what tells its verdict from any other
    counted: bool = False  # whether even one decision goes unnamed
    back: str = ""  # the page on which it was given


class Notices:
    """An address holds only the key, so no link can make a page claim that something was done."""

    def __init__(self) -> None:
        self._kept: dict[str, Notice] = {}

    def keep(self, notice: Notice) -> str:
        key = secrets.token_hex(6)
        self._kept = dict([*self._kept.items(), (key, notice)][-_MOST_KEPT:])
        return key

    def get(self, key: str) -> Notice | None:
        return self._kept.get(key)
