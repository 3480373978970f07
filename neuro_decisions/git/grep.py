"""The files that a commit has, or will have, as something to look words up in."""

import subprocess
import time
from functools import cached_property

from neuro_decisions.git.process import decode, outcome
from neuro_decisions.git.worktree import Worktree

# With this much context the diff usually holds a subject, which spares a search of every file.
_PLAIN_DIFF = ("-p", "-U30", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv")
_LARGEST_DIFFED = "core.bigFileThreshold=4m"


class Unanswered(Exception):
    """Git ran out of time, or could not read the files."""


class Contents:
    """A commit's files; with no commit, the staged ones. What it removes counts as well."""

    def __init__(self, repo: Worktree, commit: str | None, deadline: float | None = None) -> None:
        self._repo = repo
        self._commit = commit or (None if repo.root else repo.head)
        self._deadline = deadline

    def _git(self, *arguments: str) -> tuple[int, str]:
        env = self._repo.staging_environment()
        left = self._deadline and max(self._deadline - time.monotonic(), 0)
        try:
            code, output, complaints = outcome(
                self._repo.command("-c", _LARGEST_DIFFED, *arguments), env, timeout=left
            )
        except subprocess.TimeoutExpired:
            raise Unanswered from None
        # `git grep` finds nothing, and complains, when it cannot read a blob.
        if code > 1 or (code and complaints):
            raise Unanswered
        return code, decode(output)

    @cached_property
    def diff(self) -> str:
        """The files and lines that it changes, in context. For a draft, unstaged edits too."""
        if self._commit:
            return self._git("diff-tree", "-r", *_PLAIN_DIFF, self._commit, "--")[1]
        return self._git("diff-index", *_PLAIN_DIFF, "HEAD", "--")[1] if self._repo.head else ""

    @cached_property
    def paths(self) -> list[str]:
        listing = ("ls-tree", "-r", "--name-only", "-z", self._commit) if self._commit else None
        return self._git(*(listing or ("ls-files", "-z")))[1].split("\0")[:-1]

    def holds(self, text: str, *, exactly: bool) -> bool:
        """Whether a file has this text: `exactly` as a whole word, or else anywhere in any case."""
        options = ("-q", "-a", "-F", "-w" if exactly else "-i", "--no-recurse-submodules")
        where = (self._commit, "--") if self._commit else ("--cached",)
        return not self._git("grep", *options, "-e", text, *where)[0]
