"""What a commit message or an ADR contributes to the index."""

from neuro_decisions.model.decision import Guard
from neuro_decisions.model.tuples import NamedTuple

SUPERSEDES = "supersedes"
INVALIDATES = "invalidates"
REAFFIRMS = "reaffirms"
TAKES_BACK = "takes_back"  # an earlier one of those three
VERDICT_TYPES = (SUPERSEDES, INVALIDATES, REAFFIRMS)

# How a key ties a decision to a question, the strongest first.
STATED, MENTIONED, DEFINED, WORD = range(4)

# What a decision file cites: a glob of `files:`, a path, a distinctive name, a subject's last part.
APPLIES, PATH, NAME, SUBJECT = "applies", "path", "name", "subject"

# How much its author meant by a record. A team that writes Lore lines puts them in most commits.
CHORE, ROUTINE, DELIBERATE = range(3)

# In place of the number of a section of a message:
WHOLE_COMMIT = -1
REQUEST = -2  # the title of the pull request that a merge took in


class Record(NamedTuple):
    """One statement of a decision. The same decision may be stated in several commits."""

    id: str
    source: str
    rationale: str
    stated: tuple[str, ...] = ()  # the subjects that its author listed
    mentioned: tuple[str, ...] = ()  # the symbols backticked in its rationale
    rejected: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    details: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()  # other names that it answers to: a Record-Id, `ADR-7`
    section: int = 0
    author: str | None = None
    date: str | None = None
    guards: tuple[Guard, ...] = ()
    # Only a decision file has these.
    path: str | None = None
    status: str | None = None
    areas: tuple[str, ...] = ()
    applies_to: tuple[str, ...] = ()  # the globs of Archgate's `files:`
    cited: tuple[str, ...] = ()  # what its text writes as code, and the paths that it names
    made_from: str | None = None  # the commit that `backfill` drew it from, as written
    # Only a commit has these.
    context: str = ""  # the prose of its message, a paragraph to a line
    chore: bool = False  # a release, a version bump, or a merge of the trunk into a branch
    decided_in: tuple[str, ...] = ()  # the earlier commits that it is said of, as written


class Reference(NamedTuple):
    """A link or a verdict, as written. What `target` names depends on the rest of history."""

    type: str  # a link type, a verdict type, or `superseded_by`
    target: str
    holder: str | None = None  # the id of the decision that it goes with
    reason: str = ""
    section: int = 0
    decided_in: tuple[str, ...] = ()


class Revert(NamedTuple):
    """What one section of a message says that it reverts."""

    section: int
    commit: str | None  # a hash, perhaps abbreviated
    mainline: str | None  # the parent that was kept, when a merge is reverted
    title: str | None
    request: str | None = None  # `#12`, or GitLab's `!12`
    hints: tuple[str, ...] = ()  # requests that it may mean, which only tell like titles apart
    decided_in: tuple[str, ...] = ()


Statement = Record | Reference | Revert
Place = tuple[str, int]  # a commit and a section of its message
