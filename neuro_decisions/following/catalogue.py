"""Looking among the followed decisions. Nothing here asks the hub."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Iterable

from neuro_decisions.errors import StoreError
from neuro_decisions.following.published import read_decision
from neuro_decisions.index.adr_files.stamps import stamp
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import qualified
from neuro_decisions.store import followed
from neuro_decisions.store.sql import Connection, SqliteError, is_damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Answer = TypeVar("Answer")


def among_followed(ws: Workspace, work: Callable[[Workspace], Answer], nothing: Answer) -> Answer:
    """Gives `work` a workspace whose index is theirs. A fault there costs only a warning."""
    folder = ws.repo.status_folder
    seen = stamp(os.path.join(folder, followed.COPIES)) if ws.settings.follow else ""
    if not seen:
        return nothing

    def fill(db: Connection) -> None:
        from neuro_decisions.following.filing import file_copies

        file_copies(db, folder)

    def attempt() -> Answer:
        with contextlib.closing(followed.open_followed(folder, seen, fill, ws.wait)) as db:
            return work(ws._replace(index=db))

    try:
        try:
            return attempt()
        except SqliteError as error:
            if not is_damage(error):
                raise
            followed.discard(folder, ws.wait)
            return attempt()
    except (SqliteError, StoreError, OSError) as error:
        ws.warn(f"the followed decisions are left out: {error}")
        return nothing


def load(theirs: Workspace, names: Iterable[str]) -> dict[str, Decision]:
    """Those of the repositories that are still followed."""
    wanted = (name for name in names if name.partition("#")[0] in theirs.settings.follow)
    return {
        name: read_decision(json.loads(body), name.partition("#")[0])
        for name, body in followed.bodies(theirs.index, wanted).items()
    }


def meant(ws: Workspace, references: Iterable[str]) -> dict[str, Decision]:
    """Each of these that names one followed decision, with that decision."""
    asked = {one: parts for one in references if ws.settings.follow and (parts := qualified(one))}

    def look_up(theirs: Workspace) -> dict[str, Decision]:
        named = {one: followed.named(theirs.index, *parts) for one, parts in asked.items()}
        only = {one: min(names) for one, names in named.items() if len(names) == 1}
        found = load(theirs, only.values())
        return {one: found[name] for one, name in only.items() if name in found}

    return among_followed(ws, look_up, {}) if asked else {}


def not_pulled(ws: Workspace) -> list[str]:
    """The repositories that are followed, and of which this clone has nothing yet."""
    here: list[str] = among_followed(ws, lambda theirs: followed.pulled(theirs.index), [])
    return [repository for repository in ws.settings.follow if repository not in here]
