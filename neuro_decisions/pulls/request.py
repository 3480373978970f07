"""A pull request on the forge, as commits of this clone."""

from neuro_decisions.errors import DecisionsError
from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.records import PullRequest
from neuro_decisions.git import history, refs
from neuro_decisions.git.worktree import Worktree


def range_of(repo: Worktree, forge: Forge, pull: PullRequest) -> str:
    """From the later of the forge's base and this clone's, since either may lag behind."""
    name = f"{forge.sign}{pull.number}"
    fetch = f"git fetch {'--unshallow ' if repo.shallow_boundary() else ''}origin"
    if not refs.commit_named(repo, pull.head):
        raise DecisionsError(
            f"the head of {name}, {pull.head[:7]}, is not in this clone; "
            f"run `{fetch} {forge.head_ref(pull.number)}`"
        )
    names = [pull.base]
    if pull.state != "merged":  # or else the branch holds it all
        names.append(f"refs/remotes/origin/{pull.base_branch}")
    bases = [commit for one in names if one and (commit := refs.commit_named(repo, one))]
    if not bases:
        raise DecisionsError(f"the base of {name} is not in this clone; run `{fetch}`")
    base = min(bases, key=lambda one: len(history.commits_between(repo, one, pull.head)))
    return f"{base}..{pull.head}"
