"""Bringing this clone's copies of the repositories that it follows up to date."""

import contextlib
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.following.catalogue import not_pulled
from neuro_decisions.following.copies import Copy, read_copies, write_copies
from neuro_decisions.following.published import read_published
from neuro_decisions.hub_client.address import own_name
from neuro_decisions.hub_client.session import HubRefusal, HubSession, hub_session, understood
from neuro_decisions.hub_client.wire import incoming, repository_name
from neuro_decisions.index.workspace import Workspace

UPDATED, UNCHANGED, MISSING, DROPPED = "updated", "unchanged", "missing", "dropped"


class Pulled(NamedTuple):
    repository: str
    outcome: str
    total: int = 0
    head: str | None = None


def _fetched(hub: HubSession, name: str, have: Copy | None) -> Copy | None:
    """None if the hub has no such repository that this token may read."""
    try:
        with understood(hub):
            query = {"unless": have.revision} if have else None
            answer = hub.send("GET", f"/repositories/{name}", query=query)
            if answer["decisions"] is None:
                return have
            for shape in answer["decisions"]:
                incoming(shape)
            decisions = [read_published(shape, name) for shape in answer["decisions"]]
            return Copy(answer["head"], answer["revision"], decisions)
    except HubRefusal as refusal:
        if not refusal.is_absence:
            raise
        return None


def pull(ws: Workspace) -> list[Pulled]:
    """A fault changes nothing. What the hub no longer gives, or is no longer followed, goes."""
    folder, own, before = ws.repo.status_folder, own_name(ws.repo), {}
    with contextlib.suppress(StoreError):
        before = read_copies(folder)
    names = [name for name in map(repository_name, ws.settings.follow) if name != own]
    if not (ws.settings.follow or before):
        raise DecisionsError(
            "no repository is followed; run: git config --add decisions.follow OWNER/NAME"
        )
    report = [Pulled(name, DROPPED) for name in before if name not in names]
    after = {}
    if names:
        with hub_session(ws.repo.here, patient=True) as hub:
            for name in names:
                if copy := _fetched(hub, name, before.get(name)):
                    after[name] = copy
                    outcome = UNCHANGED if copy is before.get(name) else UPDATED
                    report.append(Pulled(name, outcome, len(copy.decisions), copy.head))
                else:
                    report.append(Pulled(name, MISSING))
    if any(one.outcome != UNCHANGED for one in report):
        write_copies(folder, after)
    not_pulled(ws)  # which indexes them now, so that no hook has to
    return report
