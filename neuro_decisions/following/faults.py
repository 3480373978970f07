"""What is wrong with a link or a verdict that names another repository's decision."""

from neuro_decisions.following.catalogue import not_pulled
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import MUST_NAME_A_DECISION
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.statements import SUPERSEDES, TAKES_BACK, VERDICT_TYPES


def why_unknown(ws: Workspace, reference: str) -> str:
    repository, _ = qualified(reference) or ("", "")
    pull = "run `neuro-decisions hub pull`"
    if repository not in ws.settings.follow:
        return f"names a repository that is not followed; add it to decisions.follow and {pull}"
    if repository in not_pulled(ws):
        return f"names a repository that has not been pulled; {pull}"
    return f"names no one decision of {repository}, as last pulled; correct it, or {pull}"


def fault_of(ws: Workspace, kind: str, reference: str, found: Decision | None) -> str:
    """Empty if there is none. `found` is what the reference names."""
    if not found:
        return why_unknown(ws, reference) if kind in MUST_NAME_A_DECISION else ""
    if kind in (*VERDICT_TYPES, TAKES_BACK) and found.status in IN_FORCE:
        instead = "; to depart from it here, use 'overrides'" if kind == SUPERSEDES else ""
        return f"changes nothing: only {found.repository} can give it a status{instead}"
    return ""
