"""What `init`, `init-hook` and `install-hooks` say about what they did."""

import click

from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.agents.setup import agent_install as agents
from neuro_decisions.cli.repository import opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.githooks.setup import hook_install as githooks
from neuro_decisions.model.text import counted, printable
from neuro_decisions.review.totals import count_decisions


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line, keep="\n"))


def scan_once(path: str | None) -> int:
    """Builds the index, so that no hook has to. Returns the number of decisions."""
    with opened(path) as facade:
        return facade.ask(count_decisions)


def say_total(total: int) -> None:
    hint = "" if total else " A `Decision:` line in a commit message records one."
    say(f"Found {counted(total, 'decision')}.{hint}")


def git_hooks_json(outcome: githooks.HookSetup) -> dict[str, object]:
    hooks = [
        {"hook": state.hook, "where": state.where, "problem": state.problem, "fix": state.fix}
        for state in outcome.hooks
    ]
    return {"hooks": hooks, "notes": outcome.notes}


def say_git_hooks(outcome: githooks.HookSetup) -> None:
    running = [state for state in outcome.hooks if not state.problem]
    say(*(f"Installed {state.hook} ({state.where})" for state in running), *outcome.notes)


def require_running(outcome: githooks.HookSetup, *refusals: str) -> None:
    failures = [
        f"git will not run {state.hook}: {state.problem}. Fix: {state.fix}"
        for state in outcome.hooks
        if state.problem
    ]
    if failures or refusals:
        raise DecisionsError("\n".join([*failures, *refusals]))


def agents_json(outcome: agents.AgentSetup) -> dict[str, object]:
    return {"agents": [change._asdict() for change in outcome.changes], "notes": outcome.notes}


def say_agents(outcome: agents.AgentSetup) -> None:
    for change in outcome.changes:
        part = "MCP server" if change.part == "mcp" else change.part
        done = "Installed" if change.changed else "Already installed:"
        if change.removed:
            done = "Removed"
        line = f"{done} {HOSTS[change.agent].title} {part} ({change.file})"
        flags = " and ".join(f"--{name}" for name in change.features)
        say(f"{line}, with {flags}" if flags else line)
    say(*outcome.notes)
