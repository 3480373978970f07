from typing import Any

import click

from neuro_decisions.authoring import decision_files
from neuro_decisions.authoring.documents import snapshot
from neuro_decisions.cli.printing.output import json_option
from neuro_decisions.cli.record_options import field_options, given, report
from neuro_decisions.cli.repository import located, opened


@click.command("edit")
@click.argument("reference", metavar="ID")
@click.option("--title", metavar="TEXT", help="Its title. The file keeps its name, and so its id.")
@field_options
@json_option
def command(reference: str, as_json: bool, **fields: Any) -> None:
    """Change some fields of a decision file.

    Every other byte stays, and the file keeps its style. An option replaces its whole field or
    section, so repeat it to give a list, and pass '' to clear it. --doc adds to what is there.

    \b
    Example:
      neuro-decisions edit ADR-7 --status deprecated --area 'src/ledger/**'
    """
    if not (changes := given(fields)):
        raise click.UsageError("Pass a field to change, such as --status or --decision.")
    snapshots = [snapshot.snapshot(located(), name) for name in changes.pop("documents", ())]
    with opened() as facade:
        written = facade.ask(decision_files.edit, reference, changes, snapshots)
        report(facade, "Edited", written, as_json)
