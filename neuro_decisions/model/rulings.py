"""The status rules: which verdict stands, and which version of a file is the baseline."""

from collections.abc import Callable, Sequence

from neuro_decisions.model.decision import DEPRECATED, INVALIDATED, PROPOSED, SUPERSEDED
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS, SUPERSEDES
from neuro_decisions.model.tuples import NamedTuple

REVERTED = "reverted"
INVALIDATE = "invalidate"
RESTORE = "restore"

# What each kind of event, or status in a file, makes of a decision. None: it holds.
_OUTCOME = {
    INVALIDATE: INVALIDATED,
    INVALIDATES: INVALIDATED,
    REVERTED: INVALIDATED,
    SUPERSEDES: SUPERSEDED,
    SUPERSEDED: SUPERSEDED,
    DEPRECATED: DEPRECATED,
    PROPOSED: PROPOSED,
    RESTORE: None,
    REAFFIRMS: None,
}


class Ruling(NamedTuple):
    """Something that retires a decision or says that it holds."""

    kind: str
    commit: str | None = None  # None for a local verdict, and for what a decision file says
    text: str = ""  # a reason, or the id of the decision that supersedes
    path: str | None = None  # the decision file that says it

    @property
    def outcome(self) -> str | None:
        return _OUTCOME[self.kind]


class Verdict(NamedTuple):
    """A verdict that was made in this clone."""

    decision: str
    kind: str  # INVALIDATE or RESTORE
    reason: str
    author: str
    date: str
    seen: tuple[Ruling, ...]  # the events that were there when it was made
    accepted: tuple[tuple[str, str | None, str | None], ...]  # path, its baseline then, its blob


def arrivals(
    events: Sequence[Ruling], seen: Sequence[Ruling], in_history: Callable[[str], bool]
) -> list[Ruling]:
    """The events, given the newest first, that a local verdict has not seen.

    A rebase or a squash gives an event another commit. So each seen event whose commit has left
    the history vouches for one that says the same.
    """
    rewritten: dict[tuple[str, str], int] = {}
    for event in seen:
        if event.commit and not in_history(event.commit):
            rewritten[event.kind, event.text] = rewritten.get((event.kind, event.text), 0) + 1
    known, new = set(seen), []
    for event in reversed(events):
        if event in known:
            continue
        if rewritten.get((event.kind, event.text)):
            rewritten[event.kind, event.text] -= 1
        else:
            new.append(event)
    return new[::-1]


def ruling(
    events: Sequence[Ruling], verdict: Verdict | None, in_history: Callable[[str], bool]
) -> Ruling | None:
    """The event that stands, of those given the newest first and the last local verdict."""
    if verdict is not None:
        events = [
            *arrivals(events, verdict.seen, in_history),
            Ruling(verdict.kind, text=verdict.reason),
            *events,
        ]
    standing = events[0] if events else None
    # Only approval, which changes the file, puts a proposal in force.
    proposal = next((event for event in events if event.kind == PROPOSED), None)
    return proposal if proposal and standing and standing.outcome is None else standing


def reason_for(event: Ruling) -> str | None:
    """Why a decision is INVALIDATED."""
    if event.outcome != INVALIDATED:
        return None
    commit = (event.commit or "")[:7]
    return f"reverted by {commit}" if event.kind == REVERTED else event.text or f"see {commit}"


def baseline(current: str | None, versions: Sequence[str | None]) -> str | None:
    """The accepted version to measure a file against: the one at HEAD, or else the latest."""
    return current if current in versions else versions[-1]
