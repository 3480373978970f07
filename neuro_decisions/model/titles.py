"""A decision in a few words, for a line that names it."""

from __future__ import annotations

from neuro_decisions.model.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.model.decision import Decision

LONGEST = 120


def title_of(decision: Decision) -> str:
    title = dict(decision.details).get("Title") if decision.path else None
    return title or shorten(decision.rationale, LONGEST)


def cite(commit: str | None, path: str | None) -> str:
    """Where something is said."""
    return path or f"commit {(commit or '')[:7]}"
