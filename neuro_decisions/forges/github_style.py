"""The part of GitHub's API that Gitea has copied."""

from collections.abc import Iterator
from typing import ClassVar

from neuro_decisions.forges.failures import NotOnForge
from neuro_decisions.forges.forge import Forge, commit_hash, moment, text, verbatim
from neuro_decisions.forges.records import (
    Comment,
    PullCommit,
    PullFiles,
    PullRequest,
    State,
    Ticket,
)
from neuro_decisions.forges.session import Json


def _author(item: Json) -> str:
    return text((item["user"] or {}).get("login"))  # null once the account is deleted


def _state(item: Json, merged_at: str | None) -> State:
    return "merged" if merged_at else "open" if item["state"] == "open" else "closed"


def read_pull(item: Json) -> PullRequest:
    head, base, merged_at = item["head"], item["base"], item["merged_at"]
    return PullRequest(
        number=int(item["number"]),
        title=text(item["title"]),
        description=verbatim(item["body"]),
        author=_author(item),
        state=_state(item, merged_at),
        head=commit_hash(head["sha"]),
        base=commit_hash(item.get("merge_base") or base["sha"]),
        # Once the branch is deleted, Gitea's `ref` is refs/pull/N/head, and its label the name.
        head_branch=text(head["label" if head["ref"].startswith("refs/pull/") else "ref"]),
        base_branch=text(base["ref"]),
        from_fork=(head["repo"] or {}).get("id") != base["repo"]["id"],
        updated_at=moment(item["updated_at"]),
        merged_at=moment(merged_at) if merged_at else None,
        # Until then, GitHub gives the hash of a trial merge.
        merge_commit=(commit_hash(item["merge_commit_sha"]) or None) if merged_at else None,
        url=text(item["html_url"]),
    )


def read_commit(item: Json) -> PullCommit:
    author = item["commit"]["author"] or item["commit"]["committer"]
    return PullCommit(
        hash=commit_hash(item["sha"]),
        message=text(item["commit"]["message"]),
        author=text(author["name"]),
        email=text(author["email"]),
        date=moment(author["date"]),
        parents=tuple(commit_hash(parent["sha"]) for parent in item["parents"] or ()),
    )


def _names(item: Json) -> list[str]:
    return [text(name) for name in (item["filename"], item.get("previous_filename")) if name]


def _ticket(item: Json) -> Ticket:
    pull = item.get("pull_request")
    return Ticket(
        number=int(item["number"]),
        title=text(item["title"]),
        description=text(item.get("body")),
        state=_state(item, pull and pull.get("merged_at")),
        milestone=text(item["milestone"]["title"]) if item["milestone"] else None,
        url=text(item["html_url"]),
        is_pull=bool(pull),
    )


class GitHubStyle(Forge):
    _full_page: ClassVar[dict[str, int]]
    _last_updated_first: ClassVar[dict[str, str]]
    _most_files: ClassVar[int | None] = None

    @property
    def _repo(self) -> str:
        return f"repos/{self.address.project}"

    def _list(self, path: str, **query: str) -> Iterator[Json]:
        return self._api.pages(f"{self._repo}/{path}", **self._full_page, **query)

    def pull(self, number: int) -> PullRequest:
        return self._one(read_pull, self._api.get(f"{self._repo}/pulls/{number}"))

    def open_pulls(self) -> Iterator[PullRequest]:
        return self._each(read_pull, self._list("pulls", state="open", **self._last_updated_first))

    def _closed_pulls(self) -> Iterator[PullRequest]:
        return self._each(
            read_pull, self._list("pulls", state="closed", **self._last_updated_first)
        )

    def files(self, number: int) -> PullFiles:
        files = list(self._each(_names, self._list(f"pulls/{number}/files")))
        paths = dict.fromkeys(name for names in files for name in names)
        return PullFiles(tuple(paths), complete=len(files) != self._most_files)

    def _set_description(self, number: int, body: str) -> None:
        self._api.write("PATCH", f"{self._repo}/pulls/{number}", {"body": body})

    def _comment(self, item: Json) -> Comment:
        author = _author(item)
        return Comment(int(item["id"]), text(item["body"]), author, author == self._login)

    def comments(self, number: int) -> list[Comment]:
        return list(self._each(self._comment, self._list(f"issues/{number}/comments")))

    def _add_comment(self, number: int, body: str) -> Comment:
        path = f"{self._repo}/issues/{number}/comments"
        return self._one(self._comment, self._api.write("POST", path, {"body": body}))

    def _edit_comment(self, number: int, comment: int, body: str) -> None:
        self._api.write("PATCH", f"{self._repo}/issues/comments/{comment}", {"body": body})

    def open_tickets(self) -> Iterator[Ticket]:
        return self._each(_ticket, self._list("issues", state="open"))

    def ticket(self, number: int) -> Ticket | None:
        try:
            return self._one(_ticket, self._api.get(f"{self._repo}/issues/{number}"))
        except NotOnForge:
            return None

    def _ask_login(self) -> str:
        return text(self._api.get("user")["login"])
