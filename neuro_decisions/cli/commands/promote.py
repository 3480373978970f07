import click

from neuro_decisions.authoring import promote
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.record_options import from_here
from neuro_decisions.cli.repository import opened
from neuro_decisions.model.text import printable
from neuro_decisions.status import lookup


@click.command("promote")
@click.argument("reference", metavar="ID")
@click.option("--adr", is_flag=True, help="Write a PROPOSED decision file, not trailers.")
@click.option(
    "--subject",
    "subjects",
    multiple=True,
    metavar="NAME",
    help="A name in the code that it is about; repeatable.",
)
@click.option(
    "--supersedes", multiple=True, metavar="ID", help="A decision that it retires; repeatable."
)
@click.option(
    "--area",
    "areas",
    multiple=True,
    metavar="GLOB",
    callback=from_here,
    help="With --adr: files that it governs; repeatable.",
)
@click.option("--force", is_flag=True, help="With --adr: write it even if it repeats another.")
@json_option
def command(
    reference: str,
    adr: bool,
    subjects: tuple[str, ...],
    supersedes: tuple[str, ...],
    areas: tuple[str, ...],
    force: bool,
    as_json: bool,
) -> None:
    """Turn a journal decision into trailers or a proposed ADR.

    Its blocked options become rejected alternatives. The trailers are only printed: end a commit
    message with them.

    \b
    Example:
      git commit -m "Round fees by line" -m "$(neuro-decisions promote c04d --subject roundFee)"
      neuro-decisions promote c04d --adr --area 'src/billing/**'
    """
    if (areas or force) and not adr:
        raise click.UsageError(f"{'--area' if areas else '--force'} goes with --adr.")
    with opened() as facade:
        prepared = facade.ask(promote.prepare, reference, subjects=subjects, supersedes=supersedes)
        written = None
        if adr:
            made = facade.ask(promote.to_file, prepared, areas=areas, force=force)
            written = facade.ask(lookup.get, made)
        elif prepared.entry.promoted_to:
            facade.warn(f"{prepared.entry.id} has already become {prepared.entry.promoted_to}")
    if as_json:
        print_json(prepared.to_json(written))
    elif written:
        approve = f"`neuro-decisions approve {written.id}` puts it in force."
        wrote = f"Wrote {printable(written.path or '')}"
        print_text("\n".join([wrote, *decision_lines([written]), approve]))
    else:
        click.echo(prepared.trailers)
