import click

from neuro_decisions.cli.options import drift_option
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import printable
from neuro_decisions.review.evidence import stale_with
from neuro_decisions.status import lookup
from neuro_decisions.status.verdicts import GivenVerdicts, restore


@click.command("restore")
@click.argument("reference", metavar="[ID]", required=False)
@drift_option("In place of ID: every STALE decision with this drift")
@click.option("--reason", default="", help="A note on why it still holds.")
@click.option("--commit", is_flag=True, help="Say so in an empty commit, for the whole team.")
@json_option
def command(
    reference: str | None, drifts: tuple[str, ...], reason: str, commit: bool, as_json: bool
) -> None:
    """Say that a decision holds, for the code now at HEAD.

    Clears STALE, and overrules whatever had retired it. The next change to its files makes it
    STALE again. With --drift, the JSON is a list.

    \b
    Example:
      neuro-decisions restore 3fa9
      neuro-decisions restore --drift incidental --commit
    """
    if (reference is None) == (not drifts):
        raise click.UsageError("give either an ID or --drift.")

    def work(ws: Workspace) -> GivenVerdicts:
        ids = [one.id for one in stale_with(ws, drifts)] if reference is None else [reference]
        return restore(ws, ids, commit=commit, reason=reason)

    with opened() as facade:
        given = facade.ask(work)
        decisions = facade.graded(lookup.load, given.ids)
    if as_json:
        shapes = [one.to_json() | {"overruled": given.overruled[one.id]} for one in decisions]
        print_json(shapes if drifts else shapes[0])
    elif decisions:
        said = [f"This overrules: {printable(what)}" for what in given.overruled.values() if what]
        made = [f"Committed as {given.commit[:7]}."] if given.commit else []
        print_text("\n".join([*decision_lines(decisions), *said, *made]))
    else:
        print_text(f"No STALE decision has {' or '.join(drifts)} drift.")
