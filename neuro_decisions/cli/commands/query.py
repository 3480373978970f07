"""`query`."""

from __future__ import annotations

import click

from neuro_decisions.cli.listing import print_decisions
from neuro_decisions.cli.output import graded, json_option, opened
from neuro_decisions.cli.selecting import limit_option, status_option


@click.command("query")
@click.argument("text", nargs=-1)
@status_option
@limit_option
@json_option
def command(
    text: tuple[str, ...], statuses: tuple[str, ...], limit: int | None, as_json: bool
) -> None:
    """Search the text of decisions.

    Any text is a valid query, and a word finds its other forms. Quotes make a phrase, and a
    closing * a prefix. With no TEXT, lists them all, the newest first.

    \b
    Example:
      neuro-decisions query "rounding invoices" --status ALL
    """
    from neuro_decisions.core.search import query

    with opened() as ws:
        found = graded(ws, query(ws, " ".join(text), statuses=statuses, limit=limit))
    print_decisions(found, as_json, "No decision matches." if text else "No decisions.")
