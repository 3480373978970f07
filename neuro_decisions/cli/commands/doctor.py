import time

import click
from rich.text import Text

from neuro_decisions.agents.setup import agent_checks as agents
from neuro_decisions.cli.printing.blocks import BLANK, Block, grid, indented, line, print_blocks
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.cli.repository import located
from neuro_decisions.githooks.setup import hook_checks as githooks
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.upkeep import doctor, machine_checks, squash_checks
from neuro_decisions.upkeep.checkup import PROBLEM, Checkup
from neuro_decisions.upkeep.doctor import Injection
from neuro_decisions.upkeep.status_checks import mend_status_store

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
    occasion = shorten(", ".join(injection.files), 80)
    if injection.event != "file":
        occasion = f"{injection.event} {occasion}".strip()
    size = counted(injection.characters, "character")
    ids = " ".join(injection.decisions)
    return f"{_moment(injection)} {injection.host}, {occasion}: {ids} ({size})"


def _findings(findings: list[Checkup]) -> Block:
    plain, rows = [], []
    for check, state, detail, fix in findings:
        plain.append(f"{state:8} {check}: {printable(detail)}")
        mark = Text(state, _COLOURS.get(state, "dim"))
        rows.append((mark, Text(check, "bold"), Text(printable(detail))))
        if fix:
            plain.append(f"{'':8} fix: {printable(fix)}")
            rows.append((Text(), Text(), Text.assemble(("fix: ", "cyan"), printable(fix))))
    return Block("\n".join(plain), lambda: grid(rows))


def _section(title: str, lines: list[str]) -> list[Block]:
    return [BLANK, line((title, "bold")), *(indented(printable(text), 2) for text in lines)]


@click.command("doctor")
@click.option("--fix", is_flag=True, help="First make status.db and its backup whole again.")
@json_option
def command(fix: bool, as_json: bool) -> None:
    """Check that the hooks would run and the stores are sound.

    Says how to fix whatever is wrong, and shows the hooks' log and what agents were last told.
    Exits 1 if something that is set up does not work. --fix gives status.db and its backup
    all that either of them holds, and keeps a damaged file beside them. With a token for the
    forge, it asks whether a squash there keeps decisions.

    \b
    Example:
      neuro-decisions doctor
    """
    repository = located()
    findings = machine_checks.findings()
    fixed, injections = [], []
    if usable := all(finding.state != PROBLEM for finding in findings):
        fixed = mend_status_store(repository) if fix else []
        with Bar() as bar:
            findings += [doctor.history(repository), *doctor.stores(repository, bar)]
        injections = doctor.last_injections(repository)
    logged, log = doctor.log(repository)
    if usable:
        findings += [*githooks.findings(repository), *agents.findings(repository)]
        findings += [*squash_checks.findings(repository), logged]
    sound = all(finding.state != PROBLEM for finding in findings)
    if as_json:
        checks = [finding._asdict() for finding in findings]
        told = [_injection_json(injection) for injection in injections]
        print_json({"ok": sound, "checks": checks, "log": log, "injections": told, "fixed": fixed})
    else:
        logged_lines = _section("End of the log", log) if log else []
        told_lines = _section("Last injections", list(map(_injection_line, injections)) or ["none"])
        fixed_lines = _section("Fixed", fixed or ["nothing"]) if fix else []
        print_blocks([_findings(findings), *fixed_lines, *logged_lines, *told_lines])
    if not sound:
        raise SystemExit(1)
