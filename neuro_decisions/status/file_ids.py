"""The ids that decision files had before they were renamed, for one who asks by such an id.

The index has them only while a status depends on them, so they may have to be read now.
"""

import json
from collections.abc import Collection

from neuro_decisions.index.adr_files.renames import Traced, former_paths
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import decision_id, is_id_prefix
from neuro_decisions.store.index.file_names import renamed
from neuro_decisions.store.index.records import corrected, decisions_named, present


def _renames(ws: Workspace) -> list[tuple[str, str, str]]:
    """The commit ('' if there is none yet), a former path and today's path; the newest first."""
    known = ws.meta.get("adr_former", "[]")
    if ws.meta.get("adr_renames") == "waiting" and (paths := json.loads(ws.meta["adr"])):
        key = f"renames {ws.repo.head} {ws.meta['adr_edition']}"
        if not (known := ws.cache.get([key]).get(key, "")):
            former, traced = former_paths(ws.repo, ws.index, paths, Traced.read(ws.meta))
            known = json.dumps(former)
            if not traced.unsure:
                ws.cache.put({key: known})
    return [(commit, old, new) for commit, old, new in json.loads(known)]


def outgrown(ws: Workspace) -> dict[str, str]:
    """Each id that no decision has any more, with the one that its file has now."""
    ids = {decision_id(old): decision_id(new) for _, old, new in reversed(_renames(ws))}
    here = present(ws.index, {*ids, *ids.values()})
    return {old: new for old, new in ids.items() if new in here and old not in here}


def uncommitted_renames(ws: Workspace, paths: Collection[str]) -> dict[str, str]:
    """Those of these decision files that HEAD has under another path, each with that path."""
    if all(map(ws.tree.blob, paths)):
        return {}
    return {new: old for commit, old, new in _renames(ws) if not commit and new in paths}


def ever_named(ws: Workspace, bare: str) -> list[str]:
    """Every decision that a name could mean; failing any, those that once had such an id."""
    if (named := decisions_named(ws.index, bare)) or not is_id_prefix(bare):
        return named
    return sorted({new for old, new in outgrown(ws).items() if old.startswith(bare)})


def todays_ids(ws: Workspace, ids: Collection[str]) -> dict[str, str]:
    """Each of these ids, with what it is now."""
    gone = set(ids) - present(ws.index, ids)
    now = outgrown(ws) | renamed(ws.index, gone) | corrected(ws.index, gone) if gone else {}
    return {one: now.get(one, one) for one in ids}
