"""What every forge can be asked. `finding.open_forge` gives the one for a repository."""

import contextlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import ClassVar, TypeVar

from neuro_decisions.forges.address import ForgeAddress
from neuro_decisions.forges.failures import ForgeError, TooLong, Unconfirmed
from neuro_decisions.forges.records import (
    Comment,
    PullCommit,
    PullFiles,
    PullRequest,
    SizeLimits,
    SquashSetting,
    Ticket,
)
from neuro_decisions.forges.session import ApiSession, Json
from neuro_decisions.model.text import storable

_Record = TypeVar("_Record")


def verbatim(value: str | None) -> str:
    """An empty field may come as null."""
    return storable(value or "")


def text(value: str | None) -> str:
    """A browser's form sends CRLF."""
    return verbatim(value).replace("\r\n", "\n")


def moment(value: str) -> datetime:
    found = datetime.fromisoformat(value)
    return found if found.tzinfo else found.replace(tzinfo=UTC)


def commit_hash(value: str | None) -> str:
    """Checked, since it will be handed to git."""
    if value and not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", value):
        raise ValueError("not a commit's hash")
    return value or ""


class Forge(ABC):
    name: ClassVar[str]
    token_variables: ClassVar[tuple[str, ...]]
    limits: ClassVar[SizeLimits]
    sign: ClassVar[str] = "#"  # before a pull request's number
    headers: ClassVar[dict[str, str]] = {}

    def __init__(self, address: ForgeAddress, *, brief: bool = False) -> None:
        self.address = address
        self._api = ApiSession(self.api_root(), self.token_variables, self.headers, brief)

    def close(self) -> None:
        self._api.close()

    @property
    def has_token(self) -> bool:
        return self._api.has_token

    def size(self, body: str) -> int:
        """As this forge counts it against `limits`."""
        return len(body)

    def head_ref(self, number: int) -> str:
        """Where git can fetch a request's commits, also after a squash."""
        return f"refs/pull/{number}/head"

    @abstractmethod
    def pull(self, number: int) -> PullRequest:
        """Raises NotOnForge if there is none."""

    @abstractmethod
    def open_pulls(self) -> Iterator[PullRequest]:
        """The last updated first."""

    def pulls_from(self, branch: str) -> list[PullRequest]:
        """The open requests from a branch of this name. Some may be from forks."""
        return [pull for pull in self.open_pulls() if pull.head_branch == branch]

    def merged_since(self, since: datetime | None = None) -> Iterator[PullRequest]:
        """Lazily, the last *updated* first. `since` needs a time zone, and counts itself."""
        seen = set()  # an update while we read moves the others down a place
        for pull in self._closed_pulls():
            if since and pull.updated_at < since:
                return
            if pull.merged_at and pull.merged_at >= (since or pull.merged_at):
                if pull.number not in seen:
                    yield pull
                seen.add(pull.number)

    @abstractmethod
    def commits(self, pull: PullRequest) -> list[PullCommit]:
        """All of them, the oldest first, also after a squash."""

    @abstractmethod
    def files(self, number: int) -> PullFiles: ...

    def set_description(self, number: int, body: str) -> None:
        """Like every write, it raises ReadOnlyToken or TooLong with nothing written."""
        self._set_description(number, self._fitting(body, "description", self.limits.description))

    @abstractmethod
    def comments(self, number: int) -> list[Comment]:
        """The oldest first."""

    def add_comment(self, number: int, body: str) -> Comment:
        """Never sent twice: when no answer comes, it looks whether the comment is there."""
        body = self._fitting(body, "comment", self.limits.comment)
        _ = self._login  # a token that cannot know its own comments would add one on every run
        try:
            return self._add_comment(number, body)
        except Unconfirmed as error:
            with contextlib.suppress(ForgeError):
                for comment in reversed(self.comments(number)):
                    if comment.own and comment.body.strip() == text(body).strip():
                        return comment
            raise Unconfirmed(f"{error}; the comment may not have been added") from None

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        self._edit_comment(number, comment, self._fitting(body, "comment", self.limits.comment))

    @abstractmethod
    def squash_setting(self) -> SquashSetting | None:
        """None when the forge does not show it to this token."""

    @abstractmethod
    def open_tickets(self) -> Iterator[Ticket]:
        """Open issues and pull requests, lazily."""

    @abstractmethod
    def ticket(self, number: int) -> Ticket | None:
        """What `#number` names, if anything."""

    @abstractmethod
    def api_root(self) -> str: ...

    @abstractmethod
    def _closed_pulls(self) -> Iterator[PullRequest]:
        """The merged ones among them, the last updated first."""

    @abstractmethod
    def _set_description(self, number: int, body: str) -> None: ...

    @abstractmethod
    def _add_comment(self, number: int, body: str) -> Comment: ...

    @abstractmethod
    def _edit_comment(self, number: int, comment: int, body: str) -> None: ...

    @abstractmethod
    def _ask_login(self) -> str: ...

    @cached_property
    def _login(self) -> str | None:
        with self._understanding():
            return self._ask_login() if self.has_token else None

    def _fitting(self, body: str, what: str, limit: int) -> str:
        body = storable(body)
        if (size := self.size(body)) > limit:
            raise TooLong(f"the {what} would be {size:,} long, and {self.name} takes {limit:,}")
        return body

    @contextlib.contextmanager
    def _understanding(self) -> Iterator[None]:
        """Around code that takes a reply apart."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ForgeError(
                f"{self.address.server} does not answer as {self.name} does "
                f"({type(error).__name__}); check decisions.forge"
            ) from None

    def _one(self, read: Callable[[Json], _Record], reply: Json) -> _Record:
        with self._understanding():
            return read(reply)

    def _each(self, read: Callable[[Json], _Record], items: Iterator[Json]) -> Iterator[_Record]:
        with self._understanding():
            yield from map(read, items)
