"""The files that a commit has, or will have, as something to look words up in."""

import re
import subprocess
import time
from collections.abc import Sequence
from functools import cached_property

from neuro_decisions.git.process import decode, outcome
from neuro_decisions.git.worktree import Worktree

# With this much context the diff usually holds a subject, which spares a search of every file.
_PLAIN_DIFF = ("-p", "-U30", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv")
_LARGEST_DIFFED = "core.bigFileThreshold=4m"


class Unanswered(Exception):
    """Git ran out of time, or could not read the files."""


def files_with_words(repo: Worktree, words: Sequence[str], seconds: float) -> dict[str, set[str]]:
    """At HEAD. Nothing, if git cannot tell in that time."""
    options = ("-o", "-z", "-I", "-F", "-w", "--no-color", "--no-recurse-submodules", "--full-name")
    plain = ("-c", "grep.lineNumber=false", "-c", "grep.column=false")
    asked = (argument for word in words for argument in ("-e", word))
    command = repo.command(*plain, "grep", *options, *asked, str(repo.head), "--")
    try:
        output = decode(outcome(command, repo.environment(), timeout=seconds)[1])
    except subprocess.TimeoutExpired:
        return {}
    found: dict[str, set[str]] = {}
    for path, word in re.findall(r"[^:]*+:([^\0]*+)\0([^\n]*+)\n", output):
        found.setdefault(word, set()).add(path)
    return found


def first_to_touch(repo: Worktree, path: str) -> str | None:
    commits = repo.read("rev-list", "--topo-order", str(repo.head), "--", path).split()
    return commits[-1].decode() if commits else None


def last_to_change_a_word(
    repo: Worktree, word: str, known: Sequence[str], spared: Sequence[str]
) -> str | None:
    """The newest commit after those `known` that adds or removes it, outside `spared` endings."""
    spelt = "".join(f"[{c}]" if c in "$." else c for c in word)
    pickaxe = ("--pickaxe-regex", f"-S(^|[^[:alnum:]_]){spelt}([^[:alnum:]_]|$)")
    plain = ("-1", "-s", "--format=%H", "--no-show-signature", "--no-textconv", "--no-renames")
    span = (str(repo.head), *(f"^{commit}" for commit in known))
    paths = (":/", *(f":(top,icase,exclude)*{ending}" for ending in spared))
    found = repo.ask("--no-literal-pathspecs", "log", *plain, *pickaxe, *span, "--", *paths)
    if found is None:
        raise Unanswered
    return found or None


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
