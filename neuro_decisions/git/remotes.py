"""Where a clone came from."""

from neuro_decisions.git.worktree import Worktree


def origin_urls(repository: Worktree) -> tuple[str | None, str | None]:
    """As git fetches it, after `insteadOf`, and as it is written. They may hold credentials."""
    written = repository.ask("config", "--get-all", "remote.origin.url")
    return repository.ask("remote", "get-url", "origin"), written and written.partition("\n")[0]


def default_branch(repository: Worktree) -> str | None:
    """Origin's, where the clone knows it. CI's checkouts mostly do not."""
    ref = repository.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    return ref and ref.removeprefix("refs/remotes/origin/")


def scoped_values(repository: Worktree, key: str) -> list[tuple[str, str]]:
    """Each value of a setting after its scope (`global`, `local`…), the one that wins last."""
    fields = (repository.ask("config", "-z", "--show-scope", "--get-all", key) or "").split("\0")
    return list(zip(fields[::2], fields[1::2], strict=False))


def pushed_branch(repository: Worktree) -> str | None:
    """The name that HEAD's branch has, or would have, on the server."""
    if not (ref := repository.ask("symbolic-ref", "--quiet", "HEAD")):
        return None
    pushed = repository.ask("for-each-ref", "--format=%(push:lstrip=3)", ref)
    return pushed or ref.removeprefix("refs/heads/")
