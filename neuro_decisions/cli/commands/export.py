"""`export`."""

from __future__ import annotations

import json

import click

from neuro_decisions.cli.output import graded, json_option, opened, print_json
from neuro_decisions.cli.selecting import _statuses


@click.command("export")
@click.option(
    "--format",
    "form",
    type=click.Choice(("jsonl", "markdown", "md"), case_sensitive=False),
    default="jsonl",
    show_default=True,
)
@click.option(
    "--status",
    "statuses",
    multiple=True,
    default=["ALL"],
    callback=_statuses,
    metavar="S",
    help="Only decisions of this status; repeatable.  [default: ALL]",
)
@json_option
def command(form: str, statuses: tuple[str, ...], as_json: bool) -> None:
    """Print every decision as JSON Lines or Markdown.

    \b
    Example:
      neuro-decisions export --format markdown --status ACTIVE,STALE > DECISIONS.md
    """
    from neuro_decisions.core.search import query
    from neuro_decisions.rules.exporting import markdown

    with opened() as ws:
        decisions = query(ws, statuses=statuses)
        if as_json:
            print_json([decision.to_json() for decision in graded(ws, decisions)])
        elif form == "jsonl":
            for decision in graded(ws, decisions):
                click.echo(json.dumps(decision.to_json()))
        else:
            click.echo(markdown(decisions).encode())
