"""HEAD, branches, and what a revision names."""

from neuro_decisions.git.worktree import Worktree


def commit_named(repository: Worktree, revision: str) -> str | None:
    options = ("--verify", "--quiet", "--end-of-options")
    return repository.ask("rev-parse", *options, f"{revision}^{{commit}}")


def branch(repository: Worktree) -> str | None:
    """None when HEAD is detached."""
    return repository.ask("symbolic-ref", "--quiet", "--short", "HEAD")


def short_names(repository: Worktree) -> list[str]:
    return (repository.ask("for-each-ref", "--format=%(refname:short)") or "").split()


def last_rebased_onto(repository: Worktree) -> str | None:
    last_start = ("--walk-reflogs", "-1", "--fixed-strings", "--grep-reflog= (start): ")
    plain = ("--no-show-signature", "--encoding=UTF-8", "--format=%H")
    return repository.ask("log", *last_start, *plain, "HEAD", "--")


def reaches_more_than(repository: Worktree, commits: int) -> bool:
    """Whether HEAD's history has more than this many."""
    return bool(repository.ask("rev-list", f"--skip={commits}", "--max-count=1", "HEAD", "--"))
