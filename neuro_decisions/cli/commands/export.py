import json

import click

from neuro_decisions.cli.options import choice_option, parse_statuses
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import opened
from neuro_decisions.facade import with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import STATUSES
from neuro_decisions.search.query import query
from neuro_decisions.transfer.clones import export_records
from neuro_decisions.transfer.markdown_export import markdown


@click.command("export")
@choice_option("--format", "form", of=("jsonl", "markdown", "md"), default="jsonl")
@click.option(
    "--status",
    "statuses",
    multiple=True,
    default=["ALL"],
    callback=parse_statuses,
    metavar="S",
    help="Only decisions of this status; repeatable.  [default: ALL]",
)
@json_option
def command(form: str, statuses: tuple[str, ...], as_json: bool) -> None:
    """Print every decision as JSON Lines or Markdown.

    JSON Lines also carry what git does not, this clone's verdicts and its journal; `import` reads
    them in another clone.

    \b
    Example:
      neuro-decisions export --format markdown --status ACTIVE,STALE > DECISIONS.md
    """

    def shaped(ws: Workspace) -> list[dict[str, object]]:
        decisions = with_drift(ws, query(ws, statuses=statuses))
        return export_records(ws, decisions, whole=set(statuses) == set(STATUSES))

    with opened() as facade:
        if form != "jsonl" and not as_json:
            click.echo(markdown(facade.ask(query, statuses=statuses)).encode())
            return
        records = facade.ask(shaped)
    if as_json:
        print_json(records)
    else:
        click.echo("".join(f"{json.dumps(record)}\n" for record in records), nl=False)
