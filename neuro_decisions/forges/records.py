"""What a forge says, in one form for all. Every text in it is untrusted."""

from datetime import datetime
from typing import Literal, NamedTuple

State = Literal["open", "closed", "merged"]


class PullRequest(NamedTuple):
    number: int
    title: str
    description: str  # as it is, with any CRLF; in every other text a line ends in LF
    author: str  # a login
    state: State
    head: str  # a hash
    base: str  # a hash on the base branch, at or after the fork point; "" in GitLab's lists
    head_branch: str
    base_branch: str
    from_fork: bool
    updated_at: datetime
    merged_at: datetime | None
    merge_commit: str | None  # once merged: the merge, the squash, or the last commit of a rebase
    url: str
    squash_commit: str | None = None  # GitLab alone says so, and may put a merge on top of it


class PullCommit(NamedTuple):
    hash: str
    message: str
    author: str
    email: str
    date: datetime  # the author's
    parents: tuple[str, ...]  # an older GitLab gives none


class PullFiles(NamedTuple):
    paths: tuple[str, ...]  # with both names of a renamed file
    complete: bool  # False when the forge lists no more than these


class Comment(NamedTuple):
    id: int
    body: str
    author: str
    own: bool  # written by the account that the token belongs to


class Ticket(NamedTuple):
    """An issue, or a pull request seen as one."""

    number: int
    title: str
    description: str
    state: State
    milestone: str | None
    url: str
    is_pull: bool


class SquashSetting(NamedTuple):
    """What a squash's message holds when whoever merges leaves it as the forge offers it."""

    allowed: bool
    keeps_commits: bool  # the whole message of every commit
    keeps_description: bool
    name: str  # of the setting, and where it is
    remedy: str  # what to change it to, as a clause: "choose …"
    caveat: str = ""  # a way of squashing that keeps less than the above, as a clause


class SizeLimits(NamedTuple):
    """In the unit of `Forge.size`."""

    description: int
    comment: int
