"""The forge of a repository, and the pull request at hand."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from neuro_decisions.forges.address import KEY, find_address
from neuro_decisions.forges.failures import ForgeError, NotOnForge
from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.gitea import Gitea
from neuro_decisions.forges.github import GitHub
from neuro_decisions.forges.gitlab import GitLab
from neuro_decisions.forges.records import PullRequest
from neuro_decisions.git import remotes
from neuro_decisions.git.worktree import Worktree

_CLIENTS: dict[str, type[Forge]] = {"github": GitHub, "gitlab": GitLab, "gitea": Gitea}


@contextlib.contextmanager
def open_forge(repository: Worktree, *, brief: bool = False) -> Iterator[Forge]:
    """Raises NoForge when none is known. No request is made until something is asked.

    With `brief`, a request gets a few seconds and one try, and no rate limit is waited out.
    """
    address = find_address(repository)
    with contextlib.closing(_CLIENTS[address.kind](address, brief=brief)) as forge:
        yield forge


def number_in_ci() -> int | None:
    """Of the pull request that this CI job runs for."""
    named = os.environ.get("CI_MERGE_REQUEST_IID", "")
    if ref := re.fullmatch(r"refs/pull/(\d+)/\w+", os.environ.get("GITHUB_REF", "")):
        named = ref[1]
    elif event := os.environ.get("GITHUB_EVENT_PATH"):  # as for pull_request_target
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            named = str(json.loads(Path(event).read_bytes())["pull_request"]["number"])
    return int(named) if re.fullmatch(r"[0-9]{1,18}", named) else None


def _refuse_another_repository(forge: Forge, number: int) -> None:
    """A job can check out a fork, or any other repository, where the number is another's."""
    jobs = os.environ.get("CI_MERGE_REQUEST_PROJECT_PATH") or os.environ.get("GITHUB_REPOSITORY")
    kind, server, project = forge.address
    if jobs and jobs.lower() != project.lower():
        raise ForgeError(
            f"this job runs for {jobs}{forge.sign}{number}, but origin is {project}. Give a "
            f"number, or run:\n  git config {KEY} '{kind} {server} {jobs}'"
        )


def pull_at_hand(forge: Forge, repository: Worktree, number: int | None = None) -> PullRequest:
    """That of `number`, or else of this CI job, or else the open one from this branch."""
    if number is None and (number := number_in_ci()):
        _refuse_another_repository(forge, number)
    if number is not None:
        return forge.pull(number)
    branch = remotes.pushed_branch(repository) or os.environ.get("CI_COMMIT_BRANCH")
    if not branch:
        raise NotOnForge("HEAD is on no branch, so no pull request is at hand; give its number")
    # Anyone's fork can have a branch of this name.
    named = forge.pulls_from(branch)
    found = [pull for pull in named if not pull.from_fork or pull.head == repository.head]
    if not found:
        raise NotOnForge(f"no pull request is open from {branch}; open one, or give its number")
    if found[1:]:
        numbers = ", ".join(f"{forge.sign}{pull.number}" for pull in found)
        raise ForgeError(f"{numbers} are all open from {branch}; give the number of one")
    return forge.pull(found[0].number)
