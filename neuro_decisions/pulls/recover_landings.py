"""Where the commits of each merged pull request came to lie in HEAD's history."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.git import history
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.statements import WHOLE_COMMIT
from neuro_decisions.pulls.recover_requests import Merged
from neuro_decisions.trailers.message import read_message
from neuro_decisions.trailers.reverts import reverted_places
from neuro_decisions.trailers.subject_line import plain_title


class Landing(NamedTuple):
    whole: tuple[str, ...]  # the squash, the merge, or each commit of a rebase; the oldest first
    copies: Mapping[str, str]  # of the branch's commits, those that history has in some form
    undone: bool = False  # it went into another request's branch, and was reverted there

    def of(self, commit: str | None) -> tuple[str, ...]:
        return (self.copies[commit],) if commit and commit in self.copies else self.whole


def brought_by(ws: Workspace, commit: str) -> list[str]:
    """The commit, and all that it took in if it is a merge."""
    parents = ws.graph[commit].parents
    return [one.hash for one in ws.graph.walk(commit, parents[0])] if parents[1:] else [commit]


def said_since(
    ws: Workspace, owners: Iterable[str], anchors: Sequence[str], landing: Landing
) -> bool:
    """Whether one of these commits is the request's own, or no older than it."""
    own = {*anchors, *landing.whole, *landing.copies.values()}
    own.update(brought_by(ws, landing.whole[-1]))
    return any(
        owner in own or (owner in ws.graph and not ws.graph.is_ancestor(owner, anchors[0]))
        for owner in owners
    )


def undone_on_branch(request: Merged) -> set[str]:
    hashes = [commit.hash for commit in request.commits]
    edges = [
        ((commit.hash, WHOLE_COMMIT), (target, WHOLE_COMMIT))
        for commit in reversed(request.commits)
        for revert in read_message(commit.message).reverts
        for target in hashes
        if revert.commit and target.startswith(revert.commit)
    ]
    return {commit for commit, _ in reverted_places(edges)}


def _line(ws: Workspace, request: Merged) -> list[str]:
    """The commits that a rebase would have made of it, the newest first."""
    line: list[str] = []
    commit = ws.graph[request.tip]
    while len(line) < len(request.commits) and len(commit.parents) == 1:
        line.append(commit.hash)
        commit = ws.graph[commit.parents[0]]
    return line


def _subject(message: str) -> str:
    return plain_title(message.partition("\n")[0])


def _landing(
    ws: Workspace, request: Merged, line: list[str], authored: Mapping[str, tuple[str, str, str]]
) -> Landing:
    """A rebase keeps a commit's author date and subject, and may drop an empty commit."""
    rebased: dict[str, str] = {}
    for commit in reversed(request.commits):
        if len(rebased) < len(line):
            time, _, message = authored[line[len(rebased)]]
            if time == str(commit.time) and _subject(message) == _subject(commit.message):
                rebased[commit.hash] = line[len(rebased)]
    kept = {commit.hash: commit.hash for commit in request.commits if commit.hash in ws.graph}
    return Landing(tuple(reversed(rebased.values())) or (request.tip,), kept | rebased)


def landings(ws: Workspace, requests: Sequence[Merged]) -> dict[str, Landing]:
    """By name. One that went into the branch of another request lands with that."""
    lines = {one.name: _line(ws, one) for one in requests if one.tip in ws.graph}
    authored = history.authored(ws.repo, list({c for line in lines.values() for c in line}))
    outer = [one for one in requests if one.name in lines]
    found = {one.name: _landing(ws, one, lines[one.name], authored) for one in outer}
    inner = {one.tip: one for one in requests if one.name not in found}
    for request in outer:
        landing = found[request.name]
        for commit in request.commits:
            if stacked := inner.pop(commit.hash, None):
                undone = landing.undone or commit.hash in undone_on_branch(request)
                found[stacked.name] = Landing(landing.of(commit.hash), {}, undone)
                outer.append(stacked)
    return found
