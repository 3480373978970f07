import click

from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.repository import opened
from neuro_decisions.cli.verdict_report import commit_option, ids_argument, report_verdicts
from neuro_decisions.status import lookup
from neuro_decisions.status.verdicts import invalidate


@click.command("invalidate")
@ids_argument
@click.option("--reason", required=True, help="Why it no longer holds.")
@commit_option
@json_option
def command(references: tuple[str, ...], reason: str, commit: bool, as_json: bool) -> None:
    """Retract a decision, until it is restored.

    The verdict holds in this clone, on every branch. With --commit it travels with history
    instead; staged work stays staged. With several ids, the JSON is a list.

    \b
    Example:
      neuro-decisions invalidate 3fa9 --reason "the ledger now rounds the total"
    """
    with opened() as facade:
        given = facade.ask(invalidate, references, reason, commit=commit)
        decisions = facade.graded(lookup.load, given.ids)
    alone = len(references) == 1
    report_verdicts(decisions, given.commit, given.warnings, as_json=as_json, alone=alone)
