from typing import Any

import click

from neuro_decisions.cli.commands import query


@click.command("list", params=[p for p in query.command.params if isinstance(p, click.Option)])
@click.pass_context
def command(context: click.Context, /, **options: Any) -> None:
    """List the decisions, the newest first.

    \b
    Example:
      neuro-decisions list --status STALE
    """
    context.invoke(query.command, text=(), **options)
