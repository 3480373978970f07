"""The merged pull requests of a repository. What the forge has told once is kept in the cache."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.records import PullRequest
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.trailers.message import read_message

_EVER = datetime.min.replace(tzinfo=UTC)


class BranchCommit(NamedTuple):
    hash: str
    message: str
    author: str
    email: str
    time: int  # the author's
    parents: list[str]


class Merged(NamedTuple):
    pull: PullRequest  # with no description, if that says nothing to us
    name: str  # `#12`, or GitLab's `!12`
    commits: list[BranchCommit]  # the oldest first; none, if history has them all

    @property
    def tip(self) -> str:
        """What the forge put on the base branch."""
        return self.pull.squash_commit or self.pull.merge_commit or self.pull.head

    @property
    def merged_at(self) -> datetime:
        return self.pull.merged_at or self.pull.updated_at


def _trimmed(pull: PullRequest) -> PullRequest:
    said = read_message(f"{pull.title}\n\n{pull.description}")
    return (
        pull if said.records or said.references or said.reverts else pull._replace(description="")
    )


def _revived(pull: PullRequest) -> PullRequest:
    updated, merged = (datetime.fromisoformat(str(at)) for at in (pull.updated_at, pull.merged_at))
    return pull._replace(updated_at=updated, merged_at=merged)


def _listed(ws: Workspace, forge: Forge, key: str, since: datetime) -> list[PullRequest]:
    """The forge lists the last updated first, so it is read only as far as the last time."""
    pulls: dict[int, PullRequest] = {}
    covered, read_to = since, _EVER
    if known := ws.cache.get([key]):
        start, rows = json.loads(known[key])
        if datetime.fromisoformat(start) <= since:
            pulls = {row[0]: _revived(PullRequest(*row)) for row in rows}
            covered = datetime.fromisoformat(start)
            read_to = max((pull.updated_at for pull in pulls.values()), default=_EVER)
    for count, pull in enumerate(forge.merged_since(covered)):
        if pull.updated_at < read_to:
            break
        ws.progress("Listing pull requests", count, None)
        pulls[pull.number] = _trimmed(pull)
    ws.cache.put({key: json.dumps([covered, list(pulls.values())], default=str)})
    return [pull for pull in pulls.values() if (pull.merged_at or since) >= since]


def _commits(ws: Workspace, forge: Forge, key: str, pull: PullRequest) -> list[BranchCommit]:
    if pull.head in ws.graph and not pull.description:
        return []
    key = f"{key} {pull.number} {pull.head}"
    if not (known := ws.cache.get([key])):
        rows = [
            (one.hash, one.message, one.author, one.email, int(one.date.timestamp()), one.parents)
            for one in forge.commits(pull)
        ]
        known = {key: json.dumps(rows)}
        ws.cache.put(known)
    return [BranchCommit(*row) for row in json.loads(known[key])]


def merged_requests(ws: Workspace, forge: Forge, since: datetime | None) -> list[Merged]:
    """In the order of merging. A run that fails part way keeps what it has read."""
    key = f"merged in {forge.address.server} {forge.address.project}"
    pulls = _listed(ws, forge, key, since.astimezone() if since else _EVER)
    found = []
    for count, pull in enumerate(pulls):
        ws.progress("Reading pull requests", count, len(pulls))
        found.append(Merged(pull, f"{forge.sign}{pull.number}", _commits(ws, forge, key, pull)))
    return sorted(found, key=lambda one: (one.merged_at, one.pull.number))
