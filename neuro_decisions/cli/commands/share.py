import click

from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.repository import opened
from neuro_decisions.cli.verdict_report import report_verdicts
from neuro_decisions.status import lookup
from neuro_decisions.status.sharing import share


@click.command("share")
@click.argument("references", metavar="[ID...]", nargs=-1)
@json_option
def command(references: tuple[str, ...], as_json: bool) -> None:
    """Commit this clone's verdicts, for the whole team.

    Makes one empty commit that gives them as they were given, with their reasons: a `restore`
    vouches for the code that it accepted then. With no ID, shares all that history lacks. The JSON
    is a list, unless one ID is given.

    \b
    Example:
      neuro-decisions share 3fa9
    """
    with opened() as facade:
        given = facade.ask(share, references)
        decisions = facade.graded(lookup.load, given.ids)
    report_verdicts(
        decisions,
        given.commit,
        given.warnings,
        as_json=as_json,
        alone=len(references) == 1,
        lines=[] if decisions else ["No verdict is waiting to be shared."],
    )
