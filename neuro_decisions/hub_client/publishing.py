"""Sending a hub the difference between what it holds of a repository and what HEAD says."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import refs, remotes
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.hub_client.offer import Offering
from neuro_decisions.hub_client.session import HubRefusal, HubSession, understood
from neuro_decisions.hub_client.wire import Shape, digest

PUBLISHED, UNCHANGED, OUTDATED = "published", "unchanged", "outdated"

_ATTEMPTS = 20  # each that fails has lost to another job, which then succeeded


class Receipt(NamedTuple):
    repository: str
    outcome: str
    head: str  # what the hub now holds
    total: int
    added: int = 0
    changed: int = 0
    removed: int = 0
    conflicts: Sequence[str] = ()


def _refuse_a_branch(repo: Worktree) -> None:
    """Once it was published, the default branch would seem to have been rewritten."""
    branch, default = refs.branch(repo), remotes.default_branch(repo)
    if branch and default and branch != default:
        raise DecisionsError(
            f"HEAD is on {branch}, and a hub holds the default branch, {default}; "
            "publish from that, or pass --force"
        )


def _is_late(repo: Worktree, offer: Offering, held: Shape) -> bool:
    """Raises if neither head follows from the other."""
    theirs = held["head"]
    if not theirs or theirs == offer.head or refs.is_ancestor(repo, theirs, offer.head):
        return False
    if held["newer"] or refs.is_ancestor(repo, offer.head, theirs):
        return True
    raise DecisionsError(
        f"the hub holds {theirs[:7]}, which is not in the history of {offer.head[:7]}. If the "
        "default branch was rewritten, publish once with --force"
    )


def _difference(offer: Offering, held: Shape, force: bool) -> Shape:
    known, links = held["digests"], digest(offer.commit_links)
    return {
        "base": held["revision"],
        "head": offer.head,
        "ancestors": offer.ancestors,
        "force": force,
        "decisions": [
            shape
            for one, shape in offer.decisions.items()
            if force or known.get(one) != shape["digest"]
        ],
        "removed": sorted(known.keys() - offer.decisions.keys()),
        "commit_links": None if held["commit_links"] == links and not force else offer.commit_links,
    }


def _attempt(hub: HubSession, repo: Worktree, name: str, offer: Offering, force: bool) -> Receipt:
    route = f"/publications/{name}"
    held = hub.send("GET", route, query={"head": offer.head})
    if not force:
        if _is_late(repo, offer, held):
            return Receipt(name, OUTDATED, held["head"], len(held["digests"]))
        _refuse_a_branch(repo)
    body = _difference(offer, held, force)
    is_same = not (body["decisions"] or body["removed"]) and body["commit_links"] is None
    if is_same and held["head"] == offer.head:
        return Receipt(name, UNCHANGED, offer.head, len(offer.decisions))
    done = hub.send("PUT", route, body)
    counts = (int(done[key]) for key in ("total", "added", "changed", "removed"))
    receipt = Receipt._make((name, PUBLISHED, offer.head, *counts, ()))
    return receipt._replace(conflicts=[str(one["message"]) for one in done["conflicts"]])


def publish(hub: HubSession, repo: Worktree, name: str, offer: Offering, *, force: bool) -> Receipt:
    """With `force`, whatever the hub holds is replaced, and every decision is sent."""
    for _ in range(_ATTEMPTS):
        try:
            with understood(hub):
                return _attempt(hub, repo, name, offer, force)
        except HubRefusal as refusal:
            if refusal.status != 409:
                raise
    raise DecisionsError(f"other jobs keep publishing {name}; try again")


def remove(hub: HubSession, name: str) -> int:
    """How many decisions went."""
    with understood(hub):
        return int(hub.send("DELETE", f"/repositories/{name}")["removed"])
