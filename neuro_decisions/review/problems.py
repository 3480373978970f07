"""What could not be read into the index, and references that lead nowhere."""

from neuro_decisions.following.catalogue import meant, not_pulled
from neuro_decisions.following.faults import fault_of
from neuro_decisions.index.adr_files.passed_over import passed_over
from neuro_decisions.index.anchoring import why_unnamed
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import MUST_NAME_A_DECISION
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.text import shorten
from neuro_decisions.store.index.anchors import unanchored
from neuro_decisions.store.index.mentions import unresolved
from neuro_decisions.store.index.records import read_records, unread
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.trailers.vocabulary import DECIDED_IN


def problems(ws: Workspace) -> list[str]:
    """Records that could not be read, and references that name no decision or several."""
    found = unread(ws.index) + passed_over(ws)
    rows = unresolved(ws.index)
    abroad = meant(ws, (row[3] for row in rows))
    for owner, holder, kind, target, _, matches in rows:
        if not matches and kind not in MUST_NAME_A_DECISION:
            continue
        place: str | None = f"commit {owner[:7]}"
        if holder and owner.startswith(FILE_OWNER):
            place = read_records(ws.index, [holder])[holder][0][1].path
        outcome = f"is ambiguous: it names {matches} decisions" if matches else "names no decision"
        if qualified(target) and not (outcome := fault_of(ws, kind, target, abroad.get(target))):
            continue
        key = kind.capitalize().replace("_", "-")
        found.append(f"{place}: '{key}: {shorten(target, 80)}' {outcome}")
    found += (
        f"{repository} is followed, and not pulled yet; run `neuro-decisions hub pull`"
        for repository in not_pulled(ws)
    )
    for commit, written in unanchored(ws.index):
        cause = why_unnamed(ws.graph, commit, written, shallow=ws.shallow)
        found.append(f"commit {commit[:7]}: '{DECIDED_IN}: {written}' {cause}")
    return found
