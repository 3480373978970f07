"""`import`."""

from __future__ import annotations

import click

from neuro_decisions.cli.output import json_option, opened, print_json, print_text


@click.command("import")
@click.argument("source", type=click.Choice(["neuralmind"]), metavar="neuralmind")
@click.argument("store", metavar="[DATABASE]", required=False)
@json_option
def command(source: str, store: str | None, as_json: bool) -> None:
    """Bring verdicts in from neuralmind.

    `import neuralmind` carries invalidations and their reasons over from DATABASE, by default
    .neuralmind/memory.db. It only reads that file, and is safe to repeat.

    \b
    Example:
      neuro-decisions import neuralmind
    """
    from neuro_decisions.core.neuralmind import import_invalidations

    with opened() as ws:
        imported = import_invalidations(ws, store)
    if as_json:
        print_json(imported.to_json())
    else:
        print_text(imported.text())
