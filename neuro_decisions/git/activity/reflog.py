"""Where HEAD has been, and whether it was work done here that moved it."""

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.tuples import NamedTuple

_OWN_WORK = ("commit", "commit (amend)", "commit (cherry-pick)", "cherry-pick", "revert")


class HeadMove(NamedTuple):
    commit: str  # where it led
    time: int
    action: str  # `commit`, `checkout`, `pull --rebase (pick)`

    @property
    def is_own_work(self) -> bool:
        return self.action in _OWN_WORK


def head_moves(repository: Worktree, most: int) -> list[HeadMove]:
    """The newest first. There are none where the clone keeps no reflog."""
    plain = ("--no-show-signature", "--encoding=UTF-8", "--date=unix", "--format=%H %gd %gs")
    listed = repository.ask("log", "--walk-reflogs", f"-{most}", *plain, "HEAD", "--") or ""
    entries = (line.split(" ", 2) for line in listed.split("\n") if line)
    return [
        HeadMove(commit, int(when.rpartition("{")[2][:-1]), said.partition(":")[0])
        for commit, when, said in entries
    ]
