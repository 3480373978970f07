"""The candidates that a person has turned down in this clone, one to a line of a plain file."""

from pathlib import Path

from neuro_decisions.git.worktree import Worktree
from neuro_decisions.store.local.status_db import locked
from neuro_decisions.userfiles import replace_content

FILE_NAME = "turned-down.txt"


def _lines(repo: Worktree) -> list[str]:
    path = Path(repo.status_folder, FILE_NAME)
    return path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []


def turned_down(repo: Worktree) -> set[str]:
    """Their commits, and the ids of their words, which outlive a rebase."""
    return {name for line in _lines(repo) for name in line.split()}


def remember(repo: Worktree, commit: str, words: str, *, refused: bool) -> None:
    with locked(repo.status_folder):
        kept = [line for line in _lines(repo) if {commit, words}.isdisjoint(line.split())]
        kept += [f"{commit} {words}"] if refused else []
        text = "".join(f"{line}\n" for line in kept)
        replace_content(Path(repo.status_folder, FILE_NAME), text.encode())
