"""A decision, as every part of the program sees it."""

from neuro_decisions.model.text import shorten
from neuro_decisions.model.tuples import NamedTuple

ACTIVE = "ACTIVE"
STALE = "STALE"
INVALIDATED = "INVALIDATED"
SUPERSEDED = "SUPERSEDED"
DEPRECATED = "DEPRECATED"
PROPOSED = "PROPOSED"
IN_FORCE = (ACTIVE, STALE)
STATUSES = (*IN_FORCE, INVALIDATED, SUPERSEDED, DEPRECATED, PROPOSED)

INCIDENTAL = "incidental"
PARTIAL = "partial"
DIRECT = "direct"
DRIFTS = (INCIDENTAL, PARTIAL, DIRECT)  # mildest first

SOURCES = ("trailer", "lore", "adr", "journal")

LINK_TYPES = (
    "supersedes",
    "overrides",
    "constrains",
    "relates_to",
    "motivates",
    "implements",
    "affects",
    "derives_from",
)

FORBID = "forbid"
REQUIRE = "require"

_LONGEST_TITLE = 120


class Link(NamedTuple):
    """An edge. `to` is a decision's id where it resolves to one, and otherwise as written."""

    type: str
    to: str


class Guard(NamedTuple):
    """What no file may hold, or what one of them must."""

    kind: str  # FORBID or REQUIRE
    pattern: str
    globs: tuple[str, ...] = ()  # with none, it covers its decision's files

    def to_json(self) -> dict[str, object]:
        return {"kind": self.kind, "pattern": self.pattern, "in": list(self.globs)}


class Breach(NamedTuple):
    """One place where a guard is broken."""

    guard: Guard
    path: str | None  # None when no file is left to hold what it requires
    line: int | None  # of what it forbids, or where what it requires used to be
    text: str = ""  # that line

    def to_json(self) -> dict[str, object]:
        return self.guard.to_json() | {"file": self.path, "line": self.line, "text": self.text}


class WatchedFile(NamedTuple):
    """One file of a decision, as blob ids. None stands for a file that is not there."""

    path: str  # where it is at HEAD, or was last
    origin: str  # where it was in `commit`
    commit: str  # the newest commit that carries the decision and changed this file
    before: str | None  # in that commit's first parent
    decided: str | None  # in that commit
    accepted: str | None  # `decided`, or the version that a verdict accepted since
    current: str | None  # at HEAD

    @property
    def changed(self) -> bool:
        return self.current != self.accepted


class Staleness(NamedTuple):
    """Why a decision is STALE. `drift` and `commits` are None until someone asks for them."""

    files: tuple[str, ...]
    drift: str | None = None
    evidence: str = ""  # a clause for people: "its own lines are intact"
    commits: tuple[str, ...] | None = None
    broken: tuple[Breach, ...] = ()


class Decision(NamedTuple):
    """A decision and its status at HEAD."""

    id: str
    status: str
    source: str
    rationale: str
    subjects: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    commit: str | None = None
    author: str | None = None
    date: str | None = None
    files: tuple[str, ...] = ()
    path: str | None = None
    reason: str | None = None
    stale: Staleness | None = None
    links: tuple[Link, ...] = ()
    details: tuple[tuple[str, str], ...] = ()  # further `Key: value` lines, or an ADR's sections
    carriers: tuple[str, ...] = ()  # every commit that carries it, the newest first
    areas: tuple[str, ...] = ()
    watched: tuple[WatchedFile, ...] = ()
    context: str = ""  # the prose of its commit's message, a paragraph to a line
    loose: bool = False  # in an answer: it was found by some of the words asked, and may not bear
    guards: tuple[Guard, ...] = ()
    repository: str = ""  # `acme/platform`, for one that came through a hub

    @property
    def reference(self) -> str:
        """What names it here. Two repositories may each have a decision with one id."""
        return f"{self.repository}#{self.id}" if self.repository else self.id

    def to_json(self) -> dict[str, object]:
        """The shape that `--json` promises."""
        stale: dict[str, object] | None = None
        if self.stale:
            stale = {
                "files": list(self.stale.files),
                "drift": self.stale.drift,
                "evidence": self.stale.evidence,
            }
            if self.stale.broken:
                stale["broken"] = [breach.to_json() for breach in self.stale.broken]
            if self.stale.commits is not None:
                stale["commits"] = list(self.stale.commits)
        origin = {"repository": self.repository} if self.repository else {}
        return {
            **origin,
            "id": self.id,
            "status": self.status,
            "source": self.source,
            "rationale": self.rationale,
            "subjects": list(self.subjects),
            "rejected": list(self.rejected),
            "constraints": list(self.constraints),
            "commit": self.commit,
            "author": self.author,
            "date": self.date,
            "files": list(self.files),
            "path": self.path,
            "reason": self.reason,
            "stale": stale,
            "links": [link._asdict() for link in self.links],
            "details": [{"key": key, "value": value} for key, value in self.details],
            "carriers": list(self.carriers),
            "areas": list(self.areas),
            "context": self.context or None,
            "guards": [guard.to_json() for guard in self.guards],
        } | ({"loose": True} if self.loose else {})


def title_of(decision: Decision) -> str:
    title = dict(decision.details).get("Title") if decision.path else None
    return title or shorten(decision.rationale, _LONGEST_TITLE)


def cite(commit: str | None, path: str | None) -> str:
    """Where something is said."""
    return path or f"commit {(commit or '')[:7]}"
