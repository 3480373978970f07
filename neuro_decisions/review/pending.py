"""The change that `check` looks at, as one diff from the commit that it starts from."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import diffs, ranges, unlanded
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.git.worktree import Worktree

Edits = Mapping[str, tuple[bytes | None, bytes | None]]  # before and after; None for no file


class Pending:
    """A range of commits; what is staged, on top of a range or not; or else all that is edited."""

    def __init__(
        self, repo: Worktree, revisions: str | None, *, staged: bool, edits: Edits | None = None
    ) -> None:
        self._repo = repo
        if repo.root is None and (staged or not revisions):
            raise DecisionsError("a bare repository has nothing uncommitted; give a RANGE")
        head = repo.head
        if revisions is None:
            span = ranges.CommitRange(head, head or "", [])
        else:
            span = (ranges.resolve if staged and revisions else ranges.proposed)(repo, revisions)
        if staged and span.tip != (head or ""):
            raise DecisionsError(
                f"what is staged goes on top of HEAD, where {revisions} does not end"
            )
        self.base, self.tip, self.commits = span
        self._is_in_the_working_tree, self._is_part = not (staged or revisions), edits is not None
        self.contents: Mapping[str, bytes] = {}  # of the blobs that git has not stored
        changes: Sequence[FileChange] = ()
        if span.base and edits is not None:
            changes, self.contents = unlanded.as_changes(repo, edits)
        elif span.base and staged:
            changes = unlanded.staged_changes(repo, span.base)
        elif span.base and revisions:
            changes = unlanded.committed_changes(repo, span.base, span.tip)
        elif span.base:
            changes, self.contents = unlanded.working_changes(repo, span.base)
        self._take(changes)

    def _take(self, changes: Sequence[FileChange]) -> None:
        self.changes = {change.path: change for change in changes}  # by the path at the base
        self._arrived = {change.renamed_to or change.path: change for change in changes}
        self.paths = self.changes.keys() | self._arrived.keys()

    @classmethod
    def of_edits(cls, repo: Worktree, edits: Edits) -> "Pending":
        """Just these, whatever else is edited, and whether or not they have been made."""
        return cls(repo, None, staged=False, edits=edits)

    def with_new_files(self, wanted: Callable[[str], bool]) -> "Pending":
        """In the working tree, also the files that git neither tracks nor ignores."""
        if not (self._is_in_the_working_tree and self.base) or self._is_part:
            return self
        paths = filter(wanted, unlanded.untracked_files(self._repo))
        new, contents = unlanded.as_changes(self._repo, unlanded.as_added(self._repo, paths))
        whole = copy.copy(self)
        whole.contents = {**self.contents, **contents}
        whole._take([*self.changes.values(), *(one for one in new if one.path not in self.paths)])
        return whole

    def outcome(
        self, wanted: Callable[[str], bool]
    ) -> tuple[dict[str, str | None], Mapping[str, bytes]]:
        """The blob of each file that will differ from the base, and those that git lacks."""
        around = Pending(self._repo, None, staged=False) if self._is_part else None
        blobs, contents = around.with_new_files(wanted).outcome(wanted) if around else ({}, {})
        blobs |= dict.fromkeys(self.changes) | {p: c.new for p, c in self._arrived.items()}
        return blobs, {**contents, **self.contents}

    def exists(self, path: str) -> bool:
        """Whether a file that was at the base, or that the change names, is there afterwards."""
        if path in self._arrived:
            return self._arrived[path].new is not None
        return path not in self.changes

    def old_blob(self, path: str) -> str | None:
        """What the file that the change leaves at `path` was at the base."""
        return self._arrived[path].old

    @cached_property
    def _paths_by_commit(self) -> dict[str, set[str]]:
        # Given no parent, git shows nothing for a merge, which only brings in the others' changes.
        changed = diffs.commit_changes(self._repo, [(commit, None) for commit in self.commits])
        return {commit: {change.path for change in each} for commit, each in changed.items()}

    def commits_of(self, paths: Iterable[str]) -> tuple[str, ...]:
        """The commits of the range that changed these files, the newest first."""
        names = {*paths}
        names.update([self._arrived[path].path for path in names if path in self._arrived])
        return tuple(c for c, changed in self._paths_by_commit.items() if changed & names)
