"""What a user may ask of the hooks beyond context, and the events that each choice needs."""

import re
from collections.abc import Iterable

from neuro_decisions.agents.hosts import Host

GATE = "gate"
TEACH = "teach"
FEATURES = (GATE, TEACH)

Features = frozenset[str]
Events = dict[str, str | None]  # each with its matcher

# The event, its tools, and the features that together need them.
_ADDED: dict[str, tuple[tuple[str, str | None, set[str]], ...]] = {
    "claude": (("Stop", None, {GATE}), ("PostToolUse", "ExitPlanMode", {TEACH})),
    "codex": (("Stop", None, {GATE}),),
    "gemini": (
        ("BeforeTool", "write_file|replace", {GATE}),
        ("AfterAgent", None, {GATE}),
        ("AfterTool", "run_shell_command|exit_plan_mode", {TEACH}),
        ("BeforeTool", "run_shell_command", {GATE, TEACH}),
    ),
    "cursor": (
        ("preToolUse", "Write|Delete", {GATE}),
        ("stop", None, {GATE}),
        ("postToolUse", "Shell", {TEACH}),
        ("preToolUse", "Shell", {GATE, TEACH}),
    ),
    "copilot": (
        ("preToolUse", "edit|create|apply_patch|str_replace_editor", {GATE}),
        ("agentStop", None, {GATE}),
        ("postToolUse", "bash|powershell|exit_plan_mode", {TEACH}),
        ("preToolUse", "bash|powershell", {GATE, TEACH}),
    ),
    "opencode": (
        ("PreToolUse", "edit|multiedit|write|apply_patch|patch", {GATE}),
        ("Stop", None, {GATE}),
        ("PostToolUse", "bash|shell|plan_exit", {TEACH}),
        ("PreToolUse", "bash|shell", {GATE, TEACH}),
    ),
}


def events(host: Host, features: Features) -> Events:
    found = dict(host.events)
    for event, tools, needed_by in _ADDED[host.name]:
        if needed_by <= features:
            found[event] = f"{found[event]}|{tools}" if event in found else tools
    return found


def flags(features: Features) -> list[str]:
    return [f"--{name}" for name in FEATURES if name in features]


def arguments(host: Host, user: bool, features: Features) -> list[str]:
    """What the hook's program is started with, at every event."""
    return [host.name, *(["--user"] if user else []), *flags(features)]


def named_in(commands: Iterable[str]) -> Features:
    """The installed commands are the only record of what was chosen."""
    words = {word for command in commands for word in re.split(r"""[\s"']""", command)}
    return frozenset(name for name in FEATURES if f"--{name}" in words)
