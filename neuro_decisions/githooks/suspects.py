"""Which of the many decisions on a busy file an operation may have made worse.

Grading them all would take a commit seconds, and nearly all are about other parts of the file.
"""

from collections.abc import Sequence
from functools import cache

from neuro_decisions.drift import line_marks
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.githooks.allowance import Allowance
from neuro_decisions.githooks.operation import edited_files
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.names import name_parts

UNLIKELY, POSSIBLE, LIKELY, HIT = range(4)

_MOST_LOOKED_AT = 200
_LARGEST_FILE = 1 << 20
_SHORTEST_TELLING = 20  # characters


class _Reader:
    """Gives None for what it cannot afford."""

    def __init__(self, ws: Workspace, blobs: Blobs, allowance: Allowance) -> None:
        self._ws, self._blobs, self._allowance = ws, blobs, allowance
        self._read, self.losses = cache(self._text), cache(self._losses)

    def _text(self, blob: str | None) -> bytes | None:
        if blob is None or not self._allowance.may_glance:
            return None if blob else b""
        text = self._blobs.read(blob)
        self._allowance.glanced(_LARGEST_FILE // 10 if text is None else len(text))
        return text

    def _losses(self, path: str, *blobs: str | None) -> tuple[bytes, set[int], set[int]] | None:
        """The earlier text, the marks of the lines that it has lost, and the telling ones."""
        old, new = map(self._read, blobs)
        if not self._blobs.too_large.isdisjoint(blobs):
            self._allowance.note(path, _LARGEST_FILE)
        if old is None or new is None:
            return None
        self._allowance.note(path, len(new))
        lost = line_marks.marks_of(line_marks.fingerprint(new, old))
        return old, lost, line_marks.telling_marks(old, new, _SHORTEST_TELLING)

    def written(self, file: WatchedFile) -> set[int] | None:
        """The marks of the lines that the decision's commit wrote."""
        key = line_marks.key_of(file.before, file.decided or "")
        if (found := self._ws.cache.get([key]).get(key)) is None:
            old, new = self._read(file.before), self._read(file.decided)
            if old is None or new is None:
                return None
            self._ws.cache.put({key: (found := line_marks.fingerprint(old, new))})
        return line_marks.marks_of(found)


def _suspicion(reader: _Reader, now: Decision, file: WatchedFile, earlier: str | None) -> int:
    losses = reader.losses(file.path, earlier, file.current)
    if losses is None or (written := reader.written(file)) is None:
        return POSSIBLE
    text, lost, telling = losses
    if telling & written:
        return HIT
    names = (parts[-1] for subject in now.subjects if (parts := name_parts(subject)))
    if file.accepted != file.decided or lost & written or any(n.encode() in text for n in names):
        return LIKELY
    return UNLIKELY if written else POSSIBLE


def suspects(
    ws: Workspace, changed: Sequence[tuple[Decision, Decision]], allowance: Allowance
) -> dict[str, int]:
    """Of decisions as they are and as they were, by id.

    HIT wrote a long line that the operation took out. LIKELY may have, or has a subject there.
    """
    found = {}
    with Blobs(ws.repo, largest=_LARGEST_FILE) as blobs:
        reader = _Reader(ws, blobs, allowance)
        for now, was in sorted(changed, key=lambda each: bool(each[1].stale))[:_MOST_LOOKED_AT]:
            suspicions = (
                _suspicion(reader, now, file, earlier)
                for file, earlier in edited_files(now, was)
                if not is_generated_path(file.path, ws.settings.generated)
            )
            found[now.id] = max(suspicions, default=UNLIKELY)
    return found
