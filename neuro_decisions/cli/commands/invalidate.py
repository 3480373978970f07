"""`invalidate`."""

from __future__ import annotations

import click

from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import graded, json_option, opened, print_json, print_text


@click.command("invalidate")
@click.argument("reference", metavar="ID")
@click.option("--reason", required=True, help="Why it no longer holds.")
@click.option("--commit", is_flag=True, help="Say so in an empty commit, for the whole team.")
@json_option
def command(reference: str, reason: str, commit: bool, as_json: bool) -> None:
    """Retract a decision, until it is restored.

    The verdict holds in this clone, on every branch. With --commit it travels with history
    instead; staged work stays staged.

    \b
    Example:
      neuro-decisions invalidate 3fa9 --reason "the ledger now rounds the total"
    """
    from neuro_decisions.status.verdicts import invalidate

    with opened() as ws:
        (decision,) = graded(ws, [invalidate(ws, reference, reason, commit=commit)])
        made = [f"Committed as {(ws.repo.head or '')[:7]}."] if commit else []
    if as_json:
        print_json(decision.to_json())
    else:
        print_text("\n".join([*decision_lines([decision]), *made]))
