"""The ids and subjects that begin with what has been typed."""

import re
from collections.abc import Callable

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.statements import Record
from neuro_decisions.status.lookup import load
from neuro_decisions.status.standing import in_force
from neuro_decisions.store.index.schema import FILE_OWNER

MOST_IDS = 100
_MOST_LOADED = 1000
_SUBJECTS = " UNION ".join(
    f"SELECT decision, value FROM records, json_each(body, '$[{Record._fields.index(field)}]') "
    "WHERE substr(value, 1, length(?1)) = ?1"
    for field in ("stated", "mentioned")
)


def decisions(
    ws: Workspace, prefix: str, wanted: Callable[[Decision], bool], *, files_only: bool = False
) -> list[Decision]:
    """The newest first, and only so many: another character typed brings the rest."""
    sql = (
        "SELECT decision FROM records WHERE decision BETWEEN ?1 AND ?1 || 'z' AND owner LIKE ?2 "
        f"GROUP BY decision ORDER BY max(level) DESC, decision LIMIT {_MOST_LOADED}"
    )
    ids = [one for (one,) in ws.index.execute(sql, (prefix, f"{FILE_OWNER * files_only}%"))]
    found: list[Decision] = []
    for start in range(0, len(ids), MOST_IDS):
        found += filter(wanted, load(ws, ids[start : start + MOST_IDS]))
        if len(found) >= MOST_IDS:
            break
    return found[:MOST_IDS]


def numbers(ws: Workspace) -> dict[str, str]:
    """For each decision file whose number no other has, its name as `ADR-7`."""
    sql = (
        "SELECT decision, upper(alias) FROM aliases WHERE alias GLOB 'adr-[0-9]*' "
        "AND alias NOT GLOB 'adr-*[^0-9]*' GROUP BY alias HAVING count(DISTINCT decision) = 1"
    )
    return dict(ws.index.execute(sql))


def subjects(ws: Workspace, prefix: str) -> list[str]:
    """Those of decisions in force, without their parameters."""
    rows = ws.index.execute(_SUBJECTS, (prefix,)).fetchall()
    holding = in_force(ws, {decision for decision, _ in rows})
    return sorted({re.sub(r"(?<=\w)\(.*", "", name) for one, name in rows if one in holding})
