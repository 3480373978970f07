import click

from neuro_decisions.cli.options import choice_option, count_option
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import opened
from neuro_decisions.graph import diagram
from neuro_decisions.graph.traversal import graph


@click.command("graph")
@click.argument("reference", metavar="[ID]", required=False)
@choice_option("--format", "form", of=("mermaid", "dot"), default="mermaid")
@count_option("--depth", 2, "With an ID, follow links this far from it.")
@click.option("--all", "unlinked", is_flag=True, help="Also draw commits' decisions with no link.")
@json_option
def command(reference: str | None, form: str, depth: int, unlinked: bool, as_json: bool) -> None:
    """Print the links between decisions as Mermaid or DOT.

    With no ID, it draws every decision file, and every other decision that has a link.

    \b
    Example:
      neuro-decisions graph --format dot | dot -Tsvg > decisions.svg
    """
    with opened() as facade:
        found = facade.ask(graph, reference, depth=depth, unlinked=unlinked)
    if as_json:
        print_json(found.to_json())
    else:
        click.echo((diagram.dot if form == "dot" else diagram.mermaid)(found).encode())
