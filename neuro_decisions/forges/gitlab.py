"""GitLab, where a pull request is a merge request and a comment is a note."""

from collections.abc import Iterator
from urllib.parse import quote

from neuro_decisions.forges.failures import Forbidden, NotOnForge
from neuro_decisions.forges.forge import Forge, commit_hash, moment, text, verbatim
from neuro_decisions.forges.records import (
    Comment,
    PullCommit,
    PullFiles,
    PullRequest,
    SizeLimits,
    SquashSetting,
    State,
    Ticket,
)
from neuro_decisions.forges.session import Json

_STATES: dict[str, State] = {"merged": "merged", "closed": "closed"}


def _pull(item: Json) -> PullRequest:
    state, updated_at = _STATES.get(item["state"], "open"), moment(item["updated_at"])
    head, squash = commit_hash(item["sha"]), commit_hash(item.get("squash_commit_sha")) or None
    merged_at = merge_commit = None
    if state == "merged":  # an imported request has no date, and a fast-forward no merge
        merged_at = moment(item["merged_at"]) if item["merged_at"] else updated_at
        merge_commit = commit_hash(item["merge_commit_sha"]) or squash or head
    return PullRequest(
        number=int(item["iid"]),
        title=text(item["title"]),
        description=verbatim(item["description"]),
        author=text((item["author"] or {}).get("username")),
        state=state,
        head=head,
        base=commit_hash((item.get("diff_refs") or {}).get("base_sha")),
        head_branch=text(item["source_branch"]),
        base_branch=text(item["target_branch"]),
        from_fork=item["source_project_id"] != item["target_project_id"],
        updated_at=updated_at,
        merged_at=merged_at,
        merge_commit=merge_commit,
        url=text(item["web_url"]),
        squash_commit=squash,
    )


def _commit(item: Json) -> PullCommit:
    return PullCommit(
        hash=commit_hash(item["id"]),
        message=text(item["message"]),
        author=text(item["author_name"]),
        email=text(item["author_email"]),
        date=moment(item["authored_date"]),
        parents=tuple(map(commit_hash, item.get("parent_ids") or ())),
    )


def _names(item: Json) -> tuple[str, str]:
    return text(item["new_path"]), text(item["old_path"])


def _ticket(item: Json) -> Ticket:
    return Ticket(
        number=int(item["iid"]),
        title=text(item["title"]),
        description=text(item["description"]),
        state=_STATES.get(item["state"], "open"),
        milestone=text(item["milestone"]["title"]) if item["milestone"] else None,
        url=text(item["web_url"]),
        is_pull="source_branch" in item,
    )


class GitLab(Forge):
    name = "GitLab"
    token_variables = ("GITLAB_TOKEN",)
    limits = SizeLimits(description=1_048_576, comment=1_000_000)
    sign = "!"

    def api_root(self) -> str:
        return f"{self.address.server}/api/v4"

    def size(self, body: str) -> int:
        return len(body.encode(errors="replace"))

    def head_ref(self, number: int) -> str:
        """It is deleted 14 days after the merge."""
        return f"refs/merge-requests/{number}/head"

    @property
    def _project(self) -> str:
        return f"projects/{quote(self.address.project, safe='')}"

    def _request(self, number: int) -> str:
        return f"{self._project}/merge_requests/{number}"

    def _list(self, path: str, **query: str) -> Iterator[Json]:
        return self._api.pages(path, per_page=100, **query)

    def _requests(self, **query: str) -> Iterator[Json]:
        path = f"{self._project}/merge_requests"
        return self._list(path, order_by="updated_at", sort="desc", **query)

    def pull(self, number: int) -> PullRequest:
        return self._one(_pull, self._api.get(self._request(number)))

    def open_pulls(self) -> Iterator[PullRequest]:
        return self._each(_pull, self._requests(state="opened"))

    def pulls_from(self, branch: str) -> list[PullRequest]:
        return list(self._each(_pull, self._requests(state="opened", source_branch=branch)))

    def _closed_pulls(self) -> Iterator[PullRequest]:
        return self._each(_pull, self._requests(state="merged"))

    def commits(self, pull: PullRequest) -> list[PullCommit]:
        return list(self._each(_commit, self._list(f"{self._request(pull.number)}/commits")))[::-1]

    def files(self, number: int) -> PullFiles:
        files = list(self._each(_names, self._list(f"{self._request(number)}/diffs")))
        with self._understanding():  # "1000+" when the diff was too large to keep whole
            count = self._api.get(self._request(number))["changes_count"] or ""
            paths = dict.fromkeys(name for names in files for name in names)
            return PullFiles(tuple(paths), complete=not count.endswith("+"))

    def _set_description(self, number: int, body: str) -> None:
        self._api.write("PUT", self._request(number), {"description": body})

    def _comment(self, item: Json) -> Comment:
        author = text(item["author"]["username"])
        return Comment(int(item["id"]), text(item["body"]), author, author == self._login)

    def comments(self, number: int) -> list[Comment]:
        notes = self._list(f"{self._request(number)}/notes", order_by="created_at", sort="asc")
        return list(self._each(self._comment, (note for note in notes if not note["system"])))

    def _add_comment(self, number: int, body: str) -> Comment:
        path = f"{self._request(number)}/notes"
        return self._one(self._comment, self._api.write("POST", path, {"body": body}))

    def _edit_comment(self, number: int, comment: int, body: str) -> None:
        self._api.write("PUT", f"{self._request(number)}/notes/{comment}", {"body": body})

    def squash_setting(self) -> SquashSetting | None:
        with self._understanding():
            project = self._api.get(self._project)
            if "squash_option" not in project:  # as without a token
                return None
            template = project.get("squash_commit_template") or ""
            return SquashSetting(
                project["squash_option"] != "never",
                keeps_commits="%{all_commits}" in template,
                keeps_description="%{description}" in template,
                name="Settings > Merge requests > Squash commit message template",
                remedy="put %{all_commits} in it, below %{title} and an empty line",
            )

    def open_tickets(self) -> Iterator[Ticket]:
        try:
            yield from self._each(_ticket, self._list(f"{self._project}/issues", state="opened"))
        except Forbidden:
            if self._has_issues():
                raise
        yield from self._each(_ticket, self._requests(state="opened"))

    def ticket(self, number: int) -> Ticket | None:
        try:
            return self._one(_ticket, self._api.get(f"{self._project}/issues/{number}"))
        except NotOnForge:
            return None
        except Forbidden:
            if self._has_issues():
                raise
            return None

    def _has_issues(self) -> bool:
        """A team with another tracker turns them off."""
        with self._understanding():
            return bool(self._api.get(self._project).get("issues_enabled", True))

    def _ask_login(self) -> str:
        return text(self._api.get("user")["username"])
