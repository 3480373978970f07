"""What a merged pull request said, one decision, verdict or revert at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.rulings import Ruling
from neuro_decisions.model.statements import (
    INVALIDATES,
    REAFFIRMS,
    SUPERSEDES,
    TAKES_BACK,
    Record,
    Reference,
    Revert,
    Statement,
)
from neuro_decisions.pulls.carried import carried
from neuro_decisions.pulls.description import own_words
from neuro_decisions.pulls.recover_requests import BranchCommit, Merged
from neuro_decisions.status.precedence import trailer_event
from neuro_decisions.trailers.groups import share_out
from neuro_decisions.trailers.message import read_message, read_sections
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.vocabulary import DECIDED_IN, VERDICT_KEYS

_APART = (DECIDED_IN, *(key for key in VERDICT_KEYS if key.lower() != SUPERSEDES))
_DESCRIPTION = "description"

Key = tuple[str, ...]


def as_event(reference: Reference, commit: str) -> Ruling:
    text = (reference.holder or "") if reference.type == SUPERSEDES else reference.reason
    return trailer_event(reference.type, commit, text, None)


def key_of(said: Statement) -> Key:
    """What two copies of a statement share. One of a `Reaffirms:` may have gained marks."""
    if isinstance(said, Record):
        return (said.id,)
    if isinstance(said, Revert):
        return said.commit or "", said.request or "", said.title or ""
    event = as_event(said, "")
    marks = event.marks if said.type == TAKES_BACK else None
    return said.type, bare_reference(said.target), " ".join(event.text.split()), marks or ""


class Salvage(NamedTuple):
    request: Merged
    source: BranchCommit | None  # None for the description
    section: MessageSection  # with a decision's own lines, or else with none
    said: Statement
    anchors: tuple[str, ...] = ()  # the commits in history that should have said it
    left_out: str | None = None  # why it is not to be written

    @property
    def author(self) -> str:
        return self.source.author if self.source else self.request.pull.author

    @property
    def verdicts(self) -> list[Reference]:
        """The one that it is, or a decision's `Supersedes:`."""
        if isinstance(self.said, Reference):
            return [self.said]
        return [one for one in read_sections([self.section]).references if one.type == SUPERSEDES]


def _split(section: MessageSection) -> Iterator[tuple[MessageSection, Statement]]:
    bare = section._replace(trailers=(), lines=())
    for revert in read_sections([section]).reverts:
        yield bare, revert
    for group in share_out(section.trailers):
        read = read_sections([bare._replace(trailers=tuple(group))])
        for record in read.records:
            yield bare._replace(trailers=tuple(t for t in group if t.key not in _APART)), record
        kinds = (INVALIDATES, REAFFIRMS, TAKES_BACK, *(() if read.records else (SUPERSEDES,)))
        yield from ((bare, one) for one in read.references if one.type in kinds)


def findings(ws: Workspace, request: Merged) -> list[Salvage]:
    """The description first, as in a squash. What the branch itself reverted is not among them.

    The description may repeat the commits, or an earlier state of them. They are believed.
    """
    commits = {commit.hash: commit for commit in request.commits}
    parents = {commit.hash: commit.parents for commit in request.commits}
    messages = {commit.hash: commit.message for commit in request.commits}
    ever = {key_of(one) for text in messages.values() for one in read_message(text).statements}
    words = own_words(request.pull.description) if ever else request.pull.description
    sections = [
        *carried({_DESCRIPTION: f"{request.pull.title}\n\n{words}"}),
        *carried(messages, parents, lambda commit: bool(ws.graph.with_prefix(commit))),
    ]
    return [
        Salvage(request, commits.get(commit), part, said)
        for commit, section in sections
        for part, said in _split(section)
        if commit in commits or key_of(said) not in ever
    ]
