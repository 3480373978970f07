"""Gitea and Forgejo."""

import base64
from typing import ClassVar

from neuro_decisions.forges.failures import NotOnForge
from neuro_decisions.forges.github_style import GitHubStyle, read_commit
from neuro_decisions.forges.records import PullCommit, PullRequest, SizeLimits, SquashSetting
from neuro_decisions.model.text import decoded

_TEMPLATES = tuple(
    f"{folder}/default_merge_message/SQUASH_TEMPLATE.md" for folder in (".gitea", ".forgejo")
)
_DESCRIPTION = "${PullRequestDescription}"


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
        with self._understanding():
            allowed = bool(self._api.get(self._repo)["allow_squash_merge"])
            path, template = self._template() if allowed else (_TEMPLATES[0], "")
        return SquashSetting(
            allowed,
            keeps_commits=False,
            keeps_description=_DESCRIPTION in template,
            name=f"the file {path} on the default branch",
            remedy=f"put {_DESCRIPTION} in it, below a line for the title",
        )

    def _template(self) -> tuple[str, str]:
        for path in _TEMPLATES:
            try:
                content = self._api.get(f"{self._repo}/contents/{path}")["content"]
            except NotOnForge:
                continue
            return path, decoded(base64.b64decode(content or ""))
        return _TEMPLATES[0], ""
