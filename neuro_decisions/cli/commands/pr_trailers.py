import click

from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import opened
from neuro_decisions.pulls.branch import block_of, said_in, trunk


@click.command("trailers")
@click.argument("revisions", metavar="[RANGE]", required=False)
@json_option
def command(revisions: str | None, as_json: bool) -> None:
    """Print a branch's decisions and verdicts as a block for its description.

    A squash that keeps the description then keeps them. RANGE is as for `check`, and by default
    is what HEAD adds to origin's default branch. No forge is asked.

    \b
    Example:
      neuro-decisions pr trailers
      neuro-decisions pr trailers develop..topic
    """
    with opened() as facade:
        said = facade.ask(lambda ws: said_in(ws, trunk(ws) if revisions is None else revisions))
    block = block_of(said)
    if as_json:
        messages = [
            {
                "commit": commit,
                "subject": section.title,
                "trailers": [trailer._asdict() for trailer in section.trailers],
            }
            for commit, section in said
        ]
        print_json({"block": block, "messages": messages})
    elif block:
        click.echo(block)
    else:
        click.echo("These commits hold no decision or verdict.", err=True)
