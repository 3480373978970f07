"""`impact`."""

from __future__ import annotations

import click

from neuro_decisions.cli.printing.output import graded, json_option, opened, print_json, print_text


@click.command("impact")
@click.argument("reference", metavar="ID")
@click.option(
    "--depth",
    type=click.IntRange(min=0),
    default=3,
    show_default=True,
    metavar="N",
    help="Follow links between decisions this far.",
)
@json_option
def command(reference: str, depth: int, as_json: bool) -> None:
    """Show what revisiting a decision would touch.

    Its commits and pull requests, their files, tests and tickets, the components that it affects
    and the decisions that lean on it. Each line cites the commit or file that says so.

    \b
    Example:
      neuro-decisions impact ADR-7
    """
    from neuro_decisions.graph.impact import impact

    with opened() as ws:
        found = impact(ws, reference, depth=depth)
        if as_json:
            print_json(found._replace(decision=graded(ws, [found.decision])[0]).to_json())
        else:
            print_text(found.text())
