import click

from neuro_decisions.cli.printing.output import json_option, print_json, print_text, warn
from neuro_decisions.cli.repository import opened
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.review.problems import problems
from neuro_decisions.review.totals import Totals, totals
from neuro_decisions.upkeep.chores import finish


def _report(ws: Workspace) -> Totals | None:
    for problem in problems(ws):
        ws.warn(problem)
    return totals(ws)


@click.command("scan")
@click.argument("path", required=False)
@click.option("--rebuild", is_flag=True, help="Read all of history again. Verdicts are kept.")
@click.option("--quiet", "-q", is_flag=True, help="Print nothing but errors.")
@click.option("--wait", is_flag=True, help="Leave nothing to a background process.")
@json_option
def command(path: str | None, rebuild: bool, quiet: bool, wait: bool, as_json: bool) -> None:
    """Catch the index up with HEAD, and report on it.

    Every command does the catching up; this one also counts the decisions, and warns of
    references to nothing and of records that could not be read.

    \b
    Example:
      neuro-decisions scan --rebuild
    """
    warnings: dict[str, None] = {}
    with opened(path, quiet=quiet) as facade:
        facade = facade._replace(warn=warnings.setdefault, background=not wait)
        report = _report if as_json or not quiet else lambda ws: None
        found = facade._replace(rebuild=rebuild).ask(report)
        if wait:
            finish(facade)
            found = found and facade.ask(totals)._replace(new=found.new)
    if found and as_json:
        print_json(found.to_json() | {"warnings": list(warnings)})
    elif found:
        counts = ", ".join(f"{n:,} {status}" for status, n in found.statuses.items() if n)
        line = f"{counted(found.total, 'decision')} ({found.new:,} new)"
        print_text(f"{line}: {counts}" if counts else line)
    for warning in () if quiet else warnings:
        warn(warning)
