"""A decision that a change touches: what the change does to it, and whether it answers for that."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.drift.hunks import hunks
from neuro_decisions.drift.judge import DATA, GENERATED, OPAQUE, Change, severity
from neuro_decisions.drift.measurer import Measurer
from neuro_decisions.model.decision import ACTIVE, DRIFTS, STALE, Decision, Link, Staleness
from neuro_decisions.model.rulings import Ruling, reason_for


class Touch(NamedTuple):
    decision: Decision
    change: Staleness  # what this change alone does; its most telling file first
    line: int | None  # where to look in that file
    verdict: Ruling | None = None  # what the change says of the decision
    unanswered: str | None = None  # the drift that the verdict leaves, or all of it
    outdates: bool | None = None  # for a decision file, which drift alone does not make STALE

    @property
    def answer(self) -> str | None:
        """`reaffirmed`, `superseded` or `invalidated`."""
        if self.verdict is None:
            return None
        return (self.verdict.outcome or "reaffirmed").lower()

    def fails(self, drift: str | None) -> bool:
        """A change that cannot be graded is not waved through."""
        if drift is None:
            return False
        if self.unanswered is None:
            return self.verdict is None
        return severity(self.unanswered) >= severity(drift)

    def to_json(self, fail_on: str | None) -> dict[str, object]:
        return self.decision.to_json() | {
            "change": {
                "files": list(self.change.files),
                "line": self.line,
                "commits": list(self.change.commits or ()),
                "drift": self.change.drift,
                "evidence": self.change.evidence,
                "broken": [breach.to_json() for breach in self.change.broken],
                "answer": self.answer,
                "fails": self.fails(fail_on),
            }
        }


def first_edited_line(measurer: Measurer, change: Change) -> int | None:
    """The first edit that bears on the decision, or else the first."""
    if change.drift is None or change.drift.kind in (GENERATED, DATA, OPAQUE):
        return None
    old, new = (measurer.version(change.file.path, b) for b in (change.base, change.file.current))
    found = hunks(old.source, new.source, change.drift)
    return max(found, key=lambda hunk: hunk.bears).line if found else None


def _leaves_it_stale(touch: Touch, stale_when: str) -> bool:
    if touch.verdict and touch.unanswered is None:
        return False
    if touch.change.broken:
        return True
    if touch.outdates is not None:
        return touch.outdates
    too_mild = DRIFTS[: DRIFTS.index(stale_when)] if stale_when in DRIFTS else ()
    return any(file.changed for file in touch.decision.watched) and touch.unanswered not in too_mild


def outcome(touch: Touch, links: Sequence[Link], stale_when: str) -> Touch:
    """Gives the decision the status that this change alone would leave it with."""
    decision, verdict = touch.decision, touch.verdict
    stale = touch.change if _leaves_it_stale(touch, stale_when) else None
    decision = decision._replace(
        status=(verdict and verdict.outcome) or (STALE if stale else ACTIVE),
        stale=stale,
        reason=reason_for(verdict) if verdict else None,
        links=tuple(links),
        files=tuple(file.path for file in decision.watched),
    )
    return touch._replace(decision=decision)
