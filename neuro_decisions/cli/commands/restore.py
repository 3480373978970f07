import click

from neuro_decisions.cli.options import drift_option
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.repository import opened
from neuro_decisions.cli.verdict_report import about_each, commit_option, report_verdicts
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.review.queue import Wanted, to_review
from neuro_decisions.status import lookup
from neuro_decisions.status.verdicts import GivenVerdicts, restore


@click.command("restore")
@click.argument("references", metavar="[ID...]", nargs=-1)
@drift_option("In place of ID: every STALE decision with this drift")
@click.option("--reason", default="", help="A note on why it still holds.")
@commit_option
@json_option
def command(
    references: tuple[str, ...], drifts: tuple[str, ...], reason: str, commit: bool, as_json: bool
) -> None:
    """Say that a decision holds, for the code now at HEAD.

    Clears STALE, and overrules whatever had retired it. The next change to its files makes it
    STALE again. To take back a mistaken verdict, use `undo`, which accepts no code. With several
    ids or --drift, the JSON is a list.

    \b
    Example:
      neuro-decisions restore 3fa9
      neuro-decisions restore --drift incidental --commit
    """
    if bool(references) == bool(drifts):
        raise click.UsageError("give either an ID or --drift.")

    def work(ws: Workspace) -> GivenVerdicts:
        ids = references or [one.id for one in to_review(ws, Wanted(drifts))]
        return restore(ws, ids, commit=commit, reason=reason)

    with opened() as facade:
        given = facade.ask(work)
        decisions = facade.graded(lookup.load, given.ids)
    none = [f"No STALE decision has {' or '.join(drifts)} drift."]
    report_verdicts(
        decisions,
        given.commit,
        given.warnings,
        as_json=as_json,
        alone=len(references) == 1,
        fields={"overruled": given.overruled},
        lines=about_each("This overrules", given.overruled) if decisions else none,
    )
