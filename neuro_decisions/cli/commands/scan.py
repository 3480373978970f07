"""`scan`."""

from __future__ import annotations

import os

import click

from neuro_decisions.cli.printing.output import json_option, opened, print_json, print_text
from neuro_decisions.model.text import counted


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
    from neuro_decisions.review import totals

    if wait:
        from neuro_decisions.upkeep.worker import SWITCH

        os.environ[SWITCH] = "0"
    with opened(path, rebuild=rebuild, quiet=quiet) as ws:
        if wait:
            from neuro_decisions.upkeep.worker import finish

            finish(ws)
            ws.renew_snapshot()
        if quiet and not as_json:
            return
        found = totals.totals(ws)
        for problem in totals.problems(ws):
            ws.warn(problem)
        if as_json:
            print_json(found.to_json() | {"warnings": ws.warnings})
            return
        counts = ", ".join(f"{n:,} {status}" for status, n in found.statuses.items() if n)
        line = f"{counted(found.total, 'decision')} ({found.new:,} new)"
        print_text(f"{line}: {counts}" if counts else line)
