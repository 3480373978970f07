"""What a signal can say of a decision: facts, with no weight. `ranking.weigh` gives them theirs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from neuro_decisions.model.tuples import NamedTuple

# What a tool call does to a line. An edit quotes some lines beside those that it changes.
CHANGED, BESIDE, READ = "changed", "beside", "read"

# A line that a commit wrote: what the call does to it; whether it is the file's only such line;
# if not, whether the commit wrote it after its previous line, and before its next; and whether no
# later commit has as good a claim.
Claim = tuple[str, bool, bool, bool, bool]


class NamedOutright(NamedTuple):
    """By its id, or as `ADR-7`."""


class SharedName(NamedTuple):
    kind: int  # STATED, MENTIONED, DEFINED or WORD
    sharing: int  # how many decisions have the name
    last_part: bool  # only that of a qualified name matched


class ChangedFile(NamedTuple):
    sharing: int  # how many decisions' commits changed it
    breadth: int  # how many files this one's changed


class InArea(NamedTuple):
    literal: int  # the length of the glob's start, before any wildcard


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
    """What it has to do with the part of one file that a tool call reads or edits."""

    lines: Mapping[Claim, int]  # how many of each kind
    names: Sequence[Feature]  # that stand in or over them
    whole_file: bool
    age: int  # 1 for the newest decision that wrote any


Feature = NamedOutright | SharedName | ChangedFile | InArea | InFolder | BehindLines | Touched


class Signal(NamedTuple):
    """One reason to recall one decision."""

    decision: str
    feature: Feature
    term: str  # the name or path that matched; a term counts once for each decision
    because: str
    level: int = 0  # seconds since 1970
