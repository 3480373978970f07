import click

from neuro_decisions.authoring import decision_files
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.model.text import printable


@click.command("delete")
@click.argument("reference", metavar="ID")
@json_option
def command(reference: str, as_json: bool) -> None:
    """Remove a decision file and the links to it (also `rm`).

    The records that were linked to it stay. To retire a decision and keep its history, use
    `edit --status deprecated` instead.

    \b
    Example:
      neuro-decisions delete ADR-7
    """
    with opened() as facade:
        decision, unlinked, remaining = facade.ask(decision_files.delete, reference)
        for place in remaining:
            facade.warn(f"{place} still links to it")
    if as_json:
        print_json(decision.to_json())
    else:
        lines = [f"Deleted {decision.path} ({decision.id})"]
        lines += [f"Removed the link to it from {path}" for path in unlinked]
        print_text("\n".join(map(printable, lines)))
