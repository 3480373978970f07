"""Gitea and Forgejo."""

from typing import ClassVar

from neuro_decisions.forges.github_style import GitHubStyle, read_commit
from neuro_decisions.forges.records import PullCommit, PullRequest, SizeLimits, SquashSetting


class Gitea(GitHubStyle):
    name = "Gitea"
    token_variables = ("GITEA_TOKEN",)
    limits = SizeLimits(description=1_000_000, comment=1_000_000)  # ours: it states none
    _full_page: ClassVar = {"limit": 50}
    _last_updated_first: ClassVar = {"sort": "recentupdate"}

    def api_root(self) -> str:
        return f"{self.address.server}/api/v1"

    def commits(self, pull: PullRequest) -> list[PullCommit]:
        items = self._list(f"pulls/{pull.number}/commits", verification="false", files="false")
        return list(self._each(read_commit, items))[::-1]

    def squash_setting(self) -> SquashSetting:
        """No repository can change it: its merge form starts from the description, and its API
        takes no more than the title from a SQUASH_TEMPLATE.md."""
        with self._understanding():
            allowed = bool(self._api.get(self._repo)["allow_squash_merge"])
        return SquashSetting(
            allowed,
            keeps_commits=False,
            keeps_description=True,
            name="Settings > Repository > Pull Requests > Merge Styles",
            remedy='turn off "Create squash commit"',
            caveat="a squash through Gitea's API keeps only the title, unless it is given the "
            "description as MergeMessageField",
        )
