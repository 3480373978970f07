"""`check --require-implements`: a change inside an ADR's areas must name a decision."""

from collections.abc import Iterable, Sequence

from neuro_decisions.git.history import messages
from neuro_decisions.graph.naming import decisions_in
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import title_of
from neuro_decisions.model.globs import matches
from neuro_decisions.model.text import counted, printable
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch
from neuro_decisions.store.index.records import file_decisions, read_records

_MOST_LISTED = 10


def _edits_a_decision(ws: Workspace, pending: Pending) -> bool:
    stated = read_records(ws.index, list(file_decisions(ws.index)))
    return any(record.path in pending.paths for said in stated.values() for _, record in said)


def _is_in_its_areas(touch: Touch) -> bool:
    return any(matches(glob, path) for glob in touch.decision.areas for path in touch.change.files)


def unnamed(
    ws: Workspace, pending: Pending, touches: Sequence[Touch], texts: Iterable[str | None]
) -> list[Touch]:
    """The ADRs whose areas the change is in, unless its commits or these texts name a decision."""
    governing = [touch for touch in touches if _is_in_its_areas(touch)]
    if not governing or _edits_a_decision(ws, pending):
        return []
    said = [*filter(None, texts), *messages(ws.repo, pending.commits).values()]
    return [] if any(decisions_in(ws, text) for text in said) else governing


def refusal(governing: Sequence[Touch]) -> str:
    lines = [
        f"this change is inside the areas of {counted(len(governing), 'ADR')}, and names no "
        "decision (--require-implements).",
        *(
            printable(f"  {t.decision.id}  {title_of(t.decision)}  [{t.change.files[0]}]")
            for t in governing[:_MOST_LISTED]
        ),
    ]
    if more := len(governing[_MOST_LISTED:]):
        lines.append(f"  and {more:,} more")
    name = governing[0].decision.id if len(governing) == 1 else "ID"
    return "\n".join([*lines, f"Add `Implements: {name}` to a commit or the description."])
