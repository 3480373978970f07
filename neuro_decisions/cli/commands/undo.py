import click

from neuro_decisions.authoring.approval import undo
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.repository import opened
from neuro_decisions.cli.verdict_report import about_each, ids_argument, report_verdicts
from neuro_decisions.status import lookup


@click.command("undo")
@ids_argument
@click.option("--commit", is_flag=True, help="Take back a committed verdict for the whole team.")
@json_option
def command(references: tuple[str, ...], commit: bool, as_json: bool) -> None:
    """Take back the last verdict on a decision.

    The decision is then what it would have been without it: one that was STALE is STALE again. Run
    it again to take back the verdict before. With several ids, the JSON is a list.

    \b
    Example:
      neuro-decisions undo 3fa9
    """
    with opened() as facade:
        done = facade.ask(undo, references, commit=commit)
        decisions = facade.graded(lookup.load, done.ids)
    needless = ["That was never committed, so no commit was made."]
    report_verdicts(
        decisions,
        done.commit,
        done.warnings,
        as_json=as_json,
        alone=len(references) == 1,
        fields={"undone": done.undone},
        lines=about_each("Undone", done.undone) + (needless if commit and not done.commit else []),
    )
