"""`doctor`."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import click

from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.model.text import counted, printable, shorten

if TYPE_CHECKING:
    from neuro_decisions.store.conversations import Injection
    from neuro_decisions.upkeep.doctor import Checkup

_INJECTIONS_SHOWN = 5
_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def _moment(injection: Injection) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(injection.time))


def _injection_json(injection: Injection) -> dict[str, object]:
    return {
        "date": _moment(injection),
        "agent": injection.host,
        "event": injection.event,
        "files": injection.files,
        "decisions": [{"id": one, "status": then} for one, then in injection.decisions.items()],
        "characters": injection.characters,
    }


def _injection_line(injection: Injection) -> str:
    occasion = shorten(", ".join(injection.files), 80) or injection.event
    size = counted(injection.characters, "character")
    ids = " ".join(injection.decisions)
    return f"{_moment(injection)} {injection.host}, {occasion}: {ids} ({size})"


def _finding_lines(finding: Checkup) -> list[str]:
    state = click.style(f"{finding.state:8}", fg=_COLOURS.get(finding.state))
    fix = [f"{'':8} fix: {printable(finding.fix)}"] if finding.fix else []
    return [f"{state} {finding.check}: {printable(finding.detail)}", *fix]


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", click.style(title, bold=True), *(f"  {printable(line)}" for line in lines)]


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Check that the hooks would run and the stores are sound.

    Says how to fix whatever is wrong, and shows the hooks' log and what agents were last told.
    Exits 1 if something that is set up does not work.

    \b
    Example:
      neuro-decisions doctor
    """
    from neuro_decisions.agents.setup import agent_checks as agents
    from neuro_decisions.git.worktree import locate
    from neuro_decisions.githooks.setup import hook_checks as githooks
    from neuro_decisions.store import conversations
    from neuro_decisions.upkeep import doctor

    repository = locate()
    with Bar() as bar:
        findings = [doctor.history(repository), *doctor.stores(repository, bar)]
    injections = conversations.latest(
        conversations.home(repository.status_folder), _INJECTIONS_SHOWN
    )
    logged, log = doctor.log(repository)
    findings += [*githooks.findings(repository), *agents.findings(repository), logged]
    sound = all(finding.state != doctor.PROBLEM for finding in findings)
    if as_json:
        checks = [finding._asdict() for finding in findings]
        told = [_injection_json(injection) for injection in injections]
        print_json({"ok": sound, "checks": checks, "log": log, "injections": told})
    else:
        lines = [line for finding in findings for line in _finding_lines(finding)]
        lines += _section("End of the log", log) if log else []
        lines += _section("Last injections", list(map(_injection_line, injections)) or ["none"])
        print_text("\n".join(lines))
    if not sound:
        raise SystemExit(1)
