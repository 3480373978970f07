import click

from neuro_decisions.cli.printing.output import json_option, print_either
from neuro_decisions.cli.repository import opened
from neuro_decisions.transfer.clones import CloneImport, import_parcels, read_parcels
from neuro_decisions.transfer.neuralmind import NeuralmindImport, import_invalidations


@click.command("import")
@click.argument("source", metavar="FILE|neuralmind")
@click.argument("store", metavar="[DATABASE]", required=False)
@json_option
def command(source: str, store: str | None, as_json: bool) -> None:
    """Bring in the verdicts and journal of an export, or neuralmind's invalidations.

    FILE is what `export` wrote in another clone; - is stdin. `import neuralmind` carries
    invalidations and their reasons over from DATABASE, by default .neuralmind/memory.db, which it
    only reads. Both are safe to repeat.

    \b
    Example:
      neuro-decisions import decisions.jsonl
      neuro-decisions import neuralmind
    """
    foreign = source == "neuralmind"
    if store and not foreign:
        raise click.UsageError("give one FILE; DATABASE goes only with `import neuralmind`.")
    with opened() as facade:
        if foreign:
            imported: NeuralmindImport | CloneImport = facade.ask(import_invalidations, store)
        else:
            imported = facade.ask(import_parcels, source, read_parcels(source, facade.warn))
    print_either(as_json, imported.to_json(), imported.text())
