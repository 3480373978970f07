from typing import Any

import click

from neuro_decisions.authoring import decision_files
from neuro_decisions.authoring.documents import snapshot
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.record_options import field_options, given, report
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.model.decision import LINK_TYPES, Link


@click.command("add")
@click.argument("title")
@field_options
@click.option("--dir", "folder", metavar="PATH", help="Write it in this folder of decisions.")
@click.option("--force", is_flag=True, help="Write it even if it nearly repeats another.")
@json_option
def command(title: str, folder: str | None, force: bool, as_json: bool, **fields: Any) -> None:
    """Write a decision file.

    It is the next NNNN-slug.md in the repository's folder of decisions, or in docs/decisions, and
    holds at once; commit it to share it. It is accepted, dated today and by git's author unless
    you say otherwise. A Notion page given to --doc needs NOTION_TOKEN.

    \b
    Example:
      neuro-decisions add "Keep the ledger in PostgreSQL" --area 'src/ledger/**' \\
        --context "Postings must balance." --decision "One database, because of transactions." \\
        --consequences "We run PostgreSQL." --alternative "DynamoDB: no joins"
    """
    fields = given(fields)
    links = [Link(kind, to) for kind in LINK_TYPES for to in fields.pop(kind, ())]
    repo = located()
    home = None if folder is None else repo.inside(folder, "folder")
    snapshots = [snapshot.snapshot(repo, name) for name in fields.pop("documents", ())]
    draft = decision_files.Draft(title, links=links, folder=home, snapshots=snapshots, **fields)
    with opened() as facade:
        report(facade, "Wrote", facade.ask(decision_files.add, draft, force=force), as_json)
