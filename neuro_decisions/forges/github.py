"""GitHub, and GitHub Enterprise."""

from typing import ClassVar

from neuro_decisions.forges.failures import Forbidden
from neuro_decisions.forges.forge import text
from neuro_decisions.forges.github_style import GitHubStyle, read_commit, read_pull
from neuro_decisions.forges.records import PullCommit, PullRequest, SizeLimits, SquashSetting

_MOST_COMMITS = 250  # that it lists for a pull request


class GitHub(GitHubStyle):
    name = "GitHub"
    token_variables = ("GITHUB_TOKEN", "GH_TOKEN")
    limits = SizeLimits(description=65_536, comment=65_536)
    headers: ClassVar = {
        "Accept": "application/vnd.github+json",
        "X-GitHub-Api-Version": "2022-11-28",
    }
    _full_page: ClassVar = {"per_page": 100}
    _last_updated_first: ClassVar = {"sort": "updated", "direction": "desc"}
    _most_files = 3000

    @property
    def _in_cloud(self) -> bool:
        return self.address.server.endswith(("//github.com", ".ghe.com"))

    def api_root(self) -> str:
        server = self.address.server
        return server.replace("//", "//api.", 1) if self._in_cloud else f"{server}/api/v3"

    def pulls_from(self, branch: str) -> list[PullRequest]:
        owner = self.address.project.partition("/")[0]
        here = self._list("pulls", state="open", head=f"{owner}:{branch}")
        return list(self._each(read_pull, here)) or super().pulls_from(branch)

    def commits(self, pull: PullRequest) -> list[PullCommit]:
        listed = list(self._each(read_commit, self._list(f"pulls/{pull.number}/commits")))
        if len(listed) < _MOST_COMMITS:
            return listed
        path = f"{self._repo}/compare/{pull.base}...{pull.head}"
        return list(self._each(read_commit, self._api.pages(path, "commits", **self._full_page)))

    def squash_setting(self) -> SquashSetting | None:
        with self._understanding():
            settings = self._api.get(self._repo)
            # Shown only to a token that may write the repository's contents.
            if (allowed := settings.get("allow_squash_merge")) is None:
                return None
            message = settings.get("squash_merge_commit_message", "COMMIT_MESSAGES")
        return SquashSetting(
            bool(allowed),
            keeps_commits=message == "COMMIT_MESSAGES",
            keeps_description=message == "PR_BODY",
            name="Settings > General > Pull Requests > Allow squash merging > "
            "Default commit message",
            remedy='choose "Pull request title and commit details"',
        )

    def _ask_login(self) -> str:
        try:
            return super()._ask_login()
        except Forbidden:  # an app's token, as in a workflow, is no user's
            path = "graphql" if self._in_cloud else "../graphql"
            viewer = self._api.look_up(path, {"query": "{ viewer { login } }"})["data"]["viewer"]
            return text(viewer["login"]).removesuffix("[bot]") + "[bot]"
