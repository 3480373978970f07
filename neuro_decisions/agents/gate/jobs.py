"""What the gate does at each event."""

import os
from collections.abc import Iterator
from functools import partial

from neuro_decisions.agents.gate.outcomes import Edits, foresee
from neuro_decisions.agents.gate.stakes import is_decided, is_guarded
from neuro_decisions.agents.protocol import (
    PROMPT,
    SILENCE,
    STOP,
    HookAnswer,
    HookEvent,
    Job,
    tool_arguments,
    tool_name,
)
from neuro_decisions.agents.shell_reads import also_writes
from neuro_decisions.agents.tool_calls import fields_of, script_of
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.signals.focus import FileAccess


def _if_at_stake(ws: Workspace, edits: Edits, event: HookEvent, hook: str) -> HookAnswer:
    if not (is_guarded(ws, edits) or is_decided(ws, edits)):
        return SILENCE
    from neuro_decisions.agents.gate.denial import deny_once

    return deny_once(ws, edits, event, hook)


def _at_an_edit(
    edits: Edits, repo: Worktree, event: HookEvent, hook: str, deadline: float
) -> HookAnswer:
    """`edits` are by full path, and the event names those that are in this repository."""
    own = {touch.path for touch in event.touches}
    here = {path: sides for full, sides in edits.items() if (path := repo.relative(full)) in own}
    return Facade(lambda: repo, deadline=deadline).ask(_if_at_stake, here, event, hook)


def is_no_mere_read(event: HookEvent, payload: dict[str, object]) -> bool:
    """What `sed -i` brought as a read would count as told, and spare it the check of its turn."""
    script = script_of(fields_of(tool_arguments(payload)))[0] if event.is_read else ""
    return bool(script and event.touches) and also_writes(script)


def gate_jobs(event: HookEvent, payload: dict[str, object]) -> Iterator[Job]:
    if event.kind == STOP:
        from neuro_decisions.agents.gate.turn_end import end_turn

        was_sent_back = payload.get("stop_hook_active") or payload.get("loop_count")  # by any hook
        was_cut_short = payload.get("status") in ("aborted", "error")
        yield event, partial(end_turn, not (was_sent_back or was_cut_short))
        return
    fields = fields_of(tool_arguments(payload)) if event.is_ahead else {}
    folder = next(filter(os.path.isdir, event.folders), os.curdir)
    if edits := foresee(tool_name(payload), fields, folder):
        yield event._replace(touches=(*map(FileAccess, edits),)), partial(_at_an_edit, edits)
    # A turn may begin with no prompt, or go on in another worktree. Only a shell changes it unseen.
    elif event.kind == PROMPT or script_of(fields)[0]:
        from neuro_decisions.agents.gate.turn_start import note_start

        yield event._replace(touches=()), note_start
