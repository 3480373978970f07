import click

from neuro_decisions.authoring.approval import approve
from neuro_decisions.authoring.decision_files import read_back
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.repository import opened
from neuro_decisions.cli.verdict_report import ids_argument, report_verdicts


@click.command("approve")
@ids_argument
@click.option("--by", multiple=True, metavar="NAME", help="Record who approved it; repeatable.")
@click.option("--commit", is_flag=True, help="Commit the approved files, and nothing else.")
@json_option
def command(references: tuple[str, ...], by: tuple[str, ...], commit: bool, as_json: bool) -> None:
    """Accept a PROPOSED decision file.

    From then on it is recalled, and it retires what it supersedes. With several ids, the JSON is a
    list.

    \b
    Example:
      neuro-decisions approve ADR-7 --by "B. Lead"
    """
    with opened() as facade:
        done = facade.ask(approve, references, by, commit=commit)
        decisions = facade.graded(lambda ws: [read_back(ws, file) for file in done.written])
    report_verdicts(
        decisions,
        done.commit,
        done.warnings,
        as_json=as_json,
        alone=len(references) == 1,
        lines=[f"Approved {file.path}" for file in done.written],
    )
