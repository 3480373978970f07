"""What a signal can say of a decision: facts, with no weight. `weights.weigh` gives them theirs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from neuro_decisions.model.statements import DELIBERATE
from neuro_decisions.model.tuples import NamedTuple

# What a tool call does to a line. An edit quotes some lines beside those that it changes.
CHANGED, BESIDE, READ = "changed", "beside", "read"
# Where else a word may come from. One that is WORKADAY could be in any prompt.
ADDED, ASKED, WORKADAY = "added", "asked", "workaday"

# How a decision file cites a file, the strongest first. ITS_GLOB is one of Archgate's `files:`.
A_NAME, A_FILE, ITS_GLOB, A_FOLDER = "name", "file", "glob", "folder"

# A line that a commit wrote: what the call does to it; whether it is the file's only such line;
# if not, whether the commit wrote it after its previous line, and before its next; and whether no
# later commit has as good a claim.
Claim = tuple[str, bool, bool, bool, bool]


class Wording(NamedTuple):
    """The telling words of a prompt or an edit."""

    words: Mapping[str, tuple[str, int]]  # where each comes from, and how many records have it
    records: int  # how many there are


class NamedOutright(NamedTuple):
    """By its id, or as `ADR-7`."""


class SharedName(NamedTuple):
    kind: int  # STATED, MENTIONED, DEFINED or WORD
    sharing: int  # how many decisions have the name
    last_part: bool  # only that of a qualified name matched


class SharedWords(NamedTuple):
    of: Wording
    found: Mapping[str, float]  # with BM25's term frequency: about 1 for once in a rationale


class ChangedFile(NamedTuple):
    sharing: int  # how many decisions' commits changed it
    breadth: int  # how many files this one's changed
    intent: int = DELIBERATE


class InArea(NamedTuple):
    literal: int  # the length of the glob's start, before any wildcard
    sharing: int = 1  # how many decisions' areas cover the path


class Cites(NamedTuple):
    """A decision file's text names the file, a folder over it or something in it."""

    how: str
    sharing: int  # how many decision files do so in that way
    names: Sequence[str] = ()


class InFolder(NamedTuple):
    by: Feature  # what ties it to a file there


class BehindLines(NamedTuple):
    wrote_them: bool
    wrote_around: bool  # them, or anything else in their definition
    names_innermost: bool  # a subject is the definition that holds them
    names_outer: bool  # or any around them
    names_nothing: bool  # else in the file
    age: int  # 1 for the file's newest decision


class Touched(NamedTuple):
    """What it has to do with one part of a file."""

    file: ChangedFile | InArea | Cites
    lines: Mapping[Claim, int]  # how many of each kind
    names: Sequence[SharedName]  # that stand in or over them
    elsewhere: bool  # its stated subjects are in the file, and none is in this part
    cited: Cites | None = None  # the names that its text shares with this part


class Read(NamedTuple):
    part: Touched
    whole_file: bool
    age: int  # 1 for the file's newest decision


class Edited(NamedTuple):
    part: Touched
    words: SharedWords
    adopted: Sequence[str] = ()  # words of its rejected options, which the file did not have
    age: int = 1  # 1 for the file's newest decision
    in_test: bool = False
    # The most that any decision's words weigh for this edit, and any of the same commit.
    best: float = 0
    best_of_commit: float = 0


class Described(NamedTuple):
    """By a text that names nothing."""

    words: SharedWords
    intent: int
    by_person: bool  # who asked, as opposed to a prompt that was only overheard
    cosine: float | None = None  # when the model was consulted


Feature = (
    NamedOutright
    | SharedName
    | SharedWords
    | ChangedFile
    | InArea
    | Cites
    | InFolder
    | BehindLines
    | Read
    | Edited
    | Described
)


class Signal(NamedTuple):
    """One reason to recall one decision."""

    decision: str
    feature: Feature
    term: str  # the name or path that matched; a term counts once for each decision
    because: str
    level: int = 0  # seconds since 1970
