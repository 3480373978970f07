import click

from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import json_option, print_either
from neuro_decisions.cli.repository import opened
from neuro_decisions.status import lookup
from neuro_decisions.status.verdicts import invalidate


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
    with opened() as facade:
        given = facade.ask(invalidate, reference, reason, commit=commit)
        decision = facade.graded(lookup.get, given.ids[0])
    made = [f"Committed as {given.commit[:7]}."] if given.commit else []
    print_either(as_json, decision.to_json(), "\n".join([*decision_lines([decision]), *made]))
