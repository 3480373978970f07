"""What `init`, `init-hook` and `install-hooks` say about what they did."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.errors import DecisionsError
from neuro_decisions.rules.text import printable

if TYPE_CHECKING:
    from neuro_decisions.agents import install as agents
    from neuro_decisions.githooks import install as githooks


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line, keep="\n"))


def git_hooks_json(outcome: githooks.Outcome) -> dict[str, object]:
    hooks = [
        {"hook": state.hook, "where": state.where, "problem": state.problem, "fix": state.fix}
        for state in outcome.hooks
    ]
    return {"hooks": hooks, "notes": outcome.notes}


def say_git_hooks(outcome: githooks.Outcome) -> None:
    running = [state for state in outcome.hooks if not state.problem]
    say(*(f"Installed {state.hook} ({state.where})" for state in running), *outcome.notes)


def require_running(outcome: githooks.Outcome) -> None:
    failures = [
        f"git will not run {state.hook}: {state.problem}. Fix: {state.fix}"
        for state in outcome.hooks
        if state.problem
    ]
    if failures:
        raise DecisionsError("\n".join(failures))


def agents_json(outcome: agents.Outcome) -> dict[str, object]:
    return {"agents": [change._asdict() for change in outcome.changes], "notes": outcome.notes}


def say_agents(outcome: agents.Outcome, verb: str = "Installed") -> None:
    for change in outcome.changes:
        part = "MCP server" if change.part == "mcp" else "hooks"
        done = verb if change.changed else "Already installed:"
        say(f"{done} {HOSTS[change.agent].title} {part} ({change.file})")
    say(*outcome.notes)
