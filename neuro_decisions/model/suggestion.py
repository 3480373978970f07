"""A verdict that someone recommends, and that a person has yet to give."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    uid: str
    decision: str
    kind: str  # INVALIDATE or RESTORE
    reason: str
    author: str
    date: str
    basis: str  # a checksum of the status, the code and the verdicts that were judged
    dismissed: bool = False  # or replaced

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.uid,
            "verdict": self.kind,
            "reason": self.reason,
            "author": self.author,
            "date": self.date,
        }
