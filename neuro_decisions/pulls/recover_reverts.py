"""The reverts that a squash lost, and what is reverted once they are counted."""

from collections.abc import Iterable, Mapping, Sequence

from neuro_decisions.git import history
from neuro_decisions.index.anchoring import ancestors_named
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.statements import (
    WHOLE_COMMIT,
    Place,
    Revert,
)
from neuro_decisions.pulls.recover_findings import Salvage
from neuro_decisions.pulls.recover_landings import (
    Landing,
    brought_by,
    said_since,
)
from neuro_decisions.store.index import revert_rows
from neuro_decisions.store.index.mentions import any_verdict_in
from neuro_decisions.store.index.records import stated_by
from neuro_decisions.trailers.fenced import REVERT
from neuro_decisions.trailers.message import read_message
from neuro_decisions.trailers.reverts import reverted_places


def lost_reverts(ws: Workspace, found: Salvage, landed: Mapping[str, Landing]) -> Iterable[Salvage]:
    """One for each commit that it reverts, unless history knows of that."""
    revert, anchor = found.said, found.anchors[0]
    assert isinstance(revert, Revert)
    named = ancestors_named(ws.graph, anchor, revert.commit or "")
    if len(named) != 1:
        landing = landed.get(revert.request or "")
        named = [*landing.whole] if landing else []
    for commit in named:
        known = (by for (by, _), _ in revert_rows.reverts_upon(ws.index, brought_by(ws, commit)))
        is_known = said_since(ws, known, found.anchors, landed[found.request.name])
        if not is_known and ws.graph.is_ancestor(commit, anchor):
            mainline = revert.mainline if revert.commit else None
            yield found._replace(said=Revert(0, commit, mainline, None))


def reverted_with(ws: Workspace, lost: Sequence[Salvage]) -> set[str]:
    """The commits that are reverted, once these are counted too."""
    edges: list[tuple[Place, Place]] = revert_rows.all_reverts(ws.index) + [
        ((found.anchors[0], WHOLE_COMMIT), (commit, WHOLE_COMMIT))
        for found in lost
        for commit in brought_by(ws, target_of(found))
    ]
    edges.sort(key=lambda edge: ws.graph[edge[0][0]].level, reverse=True)
    return {commit for commit, section in reverted_places(edges) if section == WHOLE_COMMIT}


def reverts_of_unlanded(ws: Workspace, said: Iterable[Salvage]) -> list[tuple[str, str]]:
    """Each commit that reverts a hash which history lacks, such as a squashed branch's."""
    stated = [(one.anchors[0], one.said) for one in said if isinstance(one.said, Revert)]
    for commit, message in history.messages(ws.repo, history.saying(ws.repo, REVERT)).items():
        stated += [(commit, revert) for revert in read_message(message).reverts]
    return [
        (commit, revert.commit)
        for commit, revert in stated
        if revert.commit and not ws.graph.with_prefix(revert.commit)
    ]


def target_of(found: Salvage) -> str:
    assert isinstance(found.said, Revert)
    return str(found.said.commit)


def matters(ws: Workspace, revert: Salvage) -> bool:
    """Whether what it reverts gives a decision or a verdict, or reverts something that does."""
    commits = set(brought_by(ws, target_of(revert)))
    for (by, _), (target, _) in revert_rows.all_reverts(ws.index):
        if by in commits:
            commits.add(target)
    return bool(stated_by(ws.index, commits)) or any_verdict_in(ws.index, commits)
