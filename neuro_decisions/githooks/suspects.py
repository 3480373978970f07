"""Which of the many decisions on a busy file an operation may have made worse.

Grading them all would take a commit seconds, and nearly all are about other parts of the file.
"""

import time
from collections.abc import Sequence

from neuro_decisions.drift.line_marks import fingerprint, marks_of
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.githooks.operation import edited_files
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.recall.signals.authorship import fingerprints_of
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.names import name_parts

_SECONDS = 0.3
_MOST_LOOKED_AT = 200


class _Losses:
    """What the operation took out of each file."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._known: dict[tuple[str | None, str | None], tuple[bytes, set[int]]] = {}

    def of(self, earlier: str | None, current: str | None) -> tuple[bytes, set[int]]:
        """The earlier text, and the marks of the lines that it has lost."""
        if (earlier, current) not in self._known:
            old, new = ((self._blobs.read(b) if b else None) or b"" for b in (earlier, current))
            self._known[earlier, current] = old, marks_of(fingerprint(new, old))
        return self._known[earlier, current]


def suspects(ws: Workspace, changed: Sequence[tuple[Decision, Decision]]) -> set[str]:
    """Of decisions as they are and as they were: those that were ACTIVE, have a subject in a
    changed file, or wrote a line that the operation took out."""
    deadline = time.monotonic() + _SECONDS
    found = {now.id for now, was in changed if not was.stale}
    with Blobs(ws.repo) as blobs:
        losses = _Losses(blobs)
        edits = [
            (now, file, losses.of(earlier, file.current))
            for now, was in changed[:_MOST_LOOKED_AT]
            for file, earlier in (edited_files(now, was) if now.id not in found else ())
            if not is_generated_path(file.path, ws.settings.generated)
            and time.monotonic() < deadline
        ]
    changes = [(file.before, file.decided or "") for _, file, _ in edits]
    prints = fingerprints_of(ws, changes, deadline)
    for (decision, file, (text, lost)), written in zip(edits, prints, strict=True):
        names = (parts[-1] for subject in decision.subjects if (parts := name_parts(subject)))
        if (
            file.accepted != file.decided
            or not (written and lost.isdisjoint(marks_of(written)))
            or any(name.encode() in text for name in names)
        ):
            found.add(decision.id)
    return found
