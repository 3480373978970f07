"""Git's own settings."""

import os

from neuro_decisions.git import release
from neuro_decisions.git.process import Started, decode
from neuro_decisions.git.worktree import Worktree


def value(repository: Worktree, key: str) -> str | None:
    return repository.ask("config", "--get", key)


def local_value(repository: Worktree, key: str) -> str | None:
    return repository.ask("config", "--local", "--get", key)


def is_false(repository: Worktree, key: str) -> bool:
    return repository.ask("config", "--type=bool", key) == "false"


def put(repository: Worktree, key: str, text: str) -> None:
    repository.write("config", "--replace-all", key, text)


def unset(repository: Worktree, key: str) -> None:
    repository.write("config", "--unset-all", key)


def remove_section(repository: Worktree, section: str) -> None:
    repository.write("config", "--remove-section", section)


def user_name(repository: Worktree) -> str:
    return value(repository, "user.name") or ""


def author_name(repository: Worktree) -> str:
    """Whom a commit made now would name, which the environment can change."""
    identity = repository.ask("var", "GIT_AUTHOR_IDENT")
    return identity.rpartition(" <")[0] if identity else user_name(repository)


def comment_setting(repository: Worktree) -> str | None:
    listed = repository.ask("config", "--get-regexp", r"^core\.comment(char|string)$") or ""
    return listed.rpartition("\n")[2].partition(" ")[2] or None


def remote_urls(repository: Worktree) -> set[str]:
    lines = (repository.ask("remote", "-v") or "").splitlines()
    return {url for line in lines for url in line.split()[1:2]}


def hooks_folder(repository: Worktree) -> str:
    """With core.hooksPath applied: absolute, or from the root."""
    return os.fsdecode(repository.read("rev-parse", "--git-path", "hooks")).removesuffix("\n")


def version(repository: Worktree) -> tuple[int, ...]:
    return release.numbers(os.fsdecode(repository.read("version")))


def value_in(folder: str, key: str) -> str | None:
    """Outside a repository too, where it is the user's or the system's."""
    code, output = Started(["-C", folder, "config", "--get", key], os.environ).finish()
    return None if code else decode(output).strip()
