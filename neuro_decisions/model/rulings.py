"""The status rules: which verdict stands, and which version of a file is the baseline."""

from collections.abc import Collection, Sequence

from neuro_decisions.model.decision import DEPRECATED, INVALIDATED, PROPOSED, SUPERSEDED
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS, SUPERSEDES
from neuro_decisions.model.tuples import NamedTuple

REVERTED = "reverted"
INVALIDATE = "invalidate"
RESTORE = "restore"
# What status.db says of a verdict afterwards.
UNDO = "undo"
SHARE = "share"
RENAME = "rename"  # on a file's former id: its verdicts are kept under the id in `about`
KINDS = (INVALIDATE, RESTORE, UNDO, SHARE, RENAME)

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
    marks: str | None = None  # the code that a `Reaffirms:` saw, or the verdict that is taken back
    again: str | None = None  # the commit that put it back after it was reverted
    stamp: str | None = None  # in status.db: what a rewrite keeps of the commit that brought it

    @property
    def outcome(self) -> str | None:
        return _OUTCOME[self.kind]

    @property
    def brought_by(self) -> str | None:
        return self.again or self.commit

    @property
    def is_trailer(self) -> bool:
        return bool(self.commit) and self.kind != REVERTED


Accepted = tuple[tuple[str, str | None, str | None], ...]  # path, its baseline then, its blob


class Verdict(NamedTuple):
    """A verdict that was made in this clone, or the note that one was undone or shared."""

    decision: str
    kind: str
    reason: str
    author: str
    date: str
    # The events that were there when it was made. Of a note: the trailer that was undone or made.
    seen: tuple[Ruling, ...]
    accepted: Accepted
    uid: str = ""
    about: str | None = None  # the uid of the local verdict that was undone or shared


class Standing(NamedTuple):
    """A verdict that was undone is in neither `events` nor `verdicts`."""

    events: Sequence[Ruling] = ()  # the newest first
    verdicts: Sequence[Verdict] = ()  # the oldest first
    ruling: Ruling | None = None
    reverted: Collection[tuple[str, int]] = ()  # the commits and sections that no longer carry it
    arrived: Sequence[Ruling] = ()  # the events that the last of `verdicts` has not seen
    for_others: Sequence[Ruling] = ()  # `events`, and those that only this clone has undone
    stored: Sequence[Verdict] = ()  # all that status.db has on it

    @property
    def retired(self) -> str | None:
        """Its status, unless it is in force."""
        return self.ruling.outcome if self.ruling else None


UNREMARKED = Standing()


def ruling(
    events: Sequence[Ruling], verdict: Verdict | None, arrived: Sequence[Ruling]
) -> Ruling | None:
    """What stands, given the events, the last local verdict, and those it has not seen."""
    if verdict is not None:
        events = [*arrived, Ruling(verdict.kind, text=verdict.reason), *events]
    standing = events[0] if events else None
    # Only approval, which changes the file, puts a proposal in force.
    proposal = next((event for event in events if event.kind == PROPOSED), None)
    return proposal if proposal and standing and standing.outcome is None else standing


def reason_for(event: Ruling) -> str | None:
    """Why a decision is INVALIDATED."""
    if event.outcome != INVALIDATED:
        return None
    commit = (event.brought_by or "")[:7]
    return f"reverted by {commit}" if event.kind == REVERTED else event.text or f"see {commit}"


def baseline(current: str | None, versions: Sequence[str | None]) -> str | None:
    """The accepted version to measure a file against: the one at HEAD, or else the latest."""
    return current if current in versions else versions[-1]
