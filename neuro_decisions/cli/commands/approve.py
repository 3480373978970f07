import click

from neuro_decisions.authoring import decision_files
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.record_options import report
from neuro_decisions.cli.repository import opened


@click.command("approve")
@click.argument("reference", metavar="ID")
@click.option("--by", multiple=True, metavar="NAME", help="Record who approved it; repeatable.")
@json_option
def command(reference: str, by: tuple[str, ...], as_json: bool) -> None:
    """Accept a PROPOSED decision file.

    From then on it is recalled, and it retires what it supersedes.

    \b
    Example:
      neuro-decisions approve ADR-7 --by "B. Lead"
    """
    with opened() as facade:
        report(facade, "Approved", facade.ask(decision_files.approve, reference, by), as_json)
