"""Denying an edit once. The same edit again goes through."""

from collections import Counter
from zlib import crc32

from neuro_decisions.agents.briefing import remember
from neuro_decisions.agents.gate.outcomes import Edits
from neuro_decisions.agents.gate.stakes import is_decided, is_guarded
from neuro_decisions.agents.gate.telling import RECORD_WHY, quoted
from neuro_decisions.agents.protocol import SILENCE, HookAnswer, HookEvent
from neuro_decisions.git.activity.dirty import is_ignored
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.review.guard_breaks import broken_by
from neuro_decisions.review.pending import Pending
from neuro_decisions.store import turns
from neuro_decisions.store.home import home

_OPENING = "neuro-decisions stopped this edit, once: it goes against what was decided here."
_ADVICE = (
    "Nothing was changed. Find a way that keeps the decision, or tell the user and let them "
    "choose. If the edit is right, make the same edit again: it will go through. Then"
)


def _checksum(value: object) -> int:
    return crc32(ascii(value).encode())


def _identity(edits: Edits) -> str:
    """The lines that go and come: whatever the tool, and if the file changes elsewhere."""
    changes = []
    for path, sides in sorted(edits.items()):
        old, new = (Counter(map(bytes.strip, (text or b"").splitlines())) for text in sides)
        changes.append((path, sorted((old - new).items()), sorted((new - old).items())))
    return f"edit {_checksum(changes)}"


def deny_once(ws: Workspace, edits: Edits, event: HookEvent, hook: str) -> HookAnswer:
    folder, key = home(ws.repo.status_folder), _identity(edits)
    denied = turns.denials(folder, event.session)
    if earlier := denied.get(key):
        # Another installed hook hears of the denied call too, and that is no second try.
        if earlier.hook == hook:
            turns.amend(folder, event.session, key, earlier._replace(insisted=True))
        return SILENCE
    ignored = {path for path in edits if not ws.tree.blob(path) and is_ignored(ws.repo, path)}
    before = _checksum([(path, old) for path, (old, _) in sorted(edits.items())])
    # Once it has gone against a decision knowingly, the rest of that work is not held up.
    overruled = [one for one in denied.values() if one.insisted and one.before != before]
    waived = {decision for one in overruled for decision in one.decisions}
    judged = {path: sides for path, sides in edits.items() if path not in ignored}
    # A guard is quick to check, and reason enough.
    found = broken_by(ws, Pending.of_edits(ws.repo, judged)) if is_guarded(ws, judged) else []
    if not found and is_decided(ws, judged):
        from neuro_decisions.agents.gate.objections import objections

        found = [one for one in objections(ws, judged) if one.id not in waived]
    if not found:
        return SILENCE
    told = quoted(ws, found, _OPENING, f"{_ADVICE} {RECORD_WHY}")
    denial = turns.Denial(hook, [decision.id for decision in told.decisions], before)
    if not turns.is_first(folder, event.session, key, denial):
        return SILENCE
    remember(folder, event, hook, "denial", told)
    return HookAnswer(told.text, stops=True)
