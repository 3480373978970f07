"""What teaching does at each event."""

import os
from collections.abc import Iterator
from functools import partial

from neuro_decisions.agents.protocol import FILE, HookEvent, Job, tool_arguments, tool_name
from neuro_decisions.agents.tool_calls import fields_of, script_of
from neuro_decisions.recall.signals.focus import FileAccess

_PLAN_TOOLS = ("exitplanmode", "exit_plan_mode", "plan_exit")


def teach_jobs(event: HookEvent, payload: dict[str, object], may_stop: bool) -> Iterator[Job]:
    if event.kind != FILE:
        return
    script, within = script_of(fields := fields_of(tool_arguments(payload)))
    if tool_name(payload).lower() in _PLAN_TOOLS:
        from neuro_decisions.agents.teach.plans import after_a_plan, is_approved, result_of

        if not event.is_ahead and is_approved(result := result_of(payload)):
            # Claude Code's arguments may be empty, and then only its result holds the plan.
            yield event._replace(touches=()), partial(after_a_plan, fields or result)
    elif "git" in script and "commit" in script and (event.takes_context or may_stop):
        from neuro_decisions.agents.teach.commit_command import read_commit

        folder = next(filter(os.path.isdir, event.folders), os.curdir)
        if command := read_commit(script, os.path.abspath(os.path.join(folder, within))):
            from neuro_decisions.agents.teach.commits import at_a_commit

            # As a file there would, this finds the repository, if the agent is at work in it.
            place = FileAccess(os.path.join(command.folder, "COMMIT"))
            yield event._replace(touches=(place,)), partial(at_a_commit, command, may_stop)
