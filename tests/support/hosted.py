"""A repository on a forge, and what its team does there. The same on every forge."""

import os
from abc import ABC, abstractmethod

from support.repos import Repo


class Hosted(ABC):
    """`repo` is a clone with one commit on main. The token of `bot` is in the environment.

    `dev` opens, comments and merges. `read_only_token` is the bot's too.
    """

    kind: str
    variable: str  # that holds the token
    url: str  # for git
    setting: str  # for decisions.forge
    token: str
    read_only_token: str

    def start(self, path):
        self.repo = Repo.create(path)
        self.repo.git("remote", "add", "origin", self.url)
        self.repo.git("config", "decisions.forge", self.setting)
        self.repo.commit("start", {"README.md": "# Billing\n"})
        self.repo.git("push", "-qu", "origin", "main")
        return self

    def clone(self, path, *options):
        """A fresh clone, which knows its forge."""
        config = f"decisions.forge={self.setting}"
        self.repo.git("clone", "-q", "-c", config, *options, self.url, os.fspath(path))
        return Repo(path)

    def propose(self, branch, title, description="", base="main"):
        """Pushes a branch of `repo` and opens a pull request. Returns its number."""
        self.repo.git("push", "-qu", "origin", branch)
        return self._open(branch, title, description, base)

    def push(self, number, branch):
        """Pushes more, by force, and waits until the pull request has it."""
        self.repo.git("push", "-qf", "origin", branch)

    def merge(self, number, how="squash", message=None):
        """By `squash`, `merge` or `rebase`, and deletes the branch there.

        A squash keeps only the title, unless given a whole `message` or set by `squashes`.
        `repo` is left on an up-to-date main, whose hash is returned.
        """
        self._merge(number, how, message)
        self.repo.git("switch", "-q", "main")
        self.repo.git("pull", "-q", "--ff-only", "origin", "main")
        return self.repo.git("rev-parse", "HEAD")

    @abstractmethod
    def _open(self, branch, title, description, base): ...

    @abstractmethod
    def _merge(self, number, how, message): ...

    @abstractmethod
    def description(self, number): ...

    @abstractmethod
    def describe(self, number, text): ...

    @abstractmethod
    def comments(self, number):
        """Their texts."""

    @abstractmethod
    def comment(self, number, text): ...

    @abstractmethod
    def close(self, number):
        """A pull request, unmerged."""

    @abstractmethod
    def issue(self, title, description="", *, milestone=None, closed=False):
        """Returns its number."""

    @abstractmethod
    def squashes(self, keep):
        """Sets what a squash keeps: `title`, `description`, `commits`, or None to forbid it."""
