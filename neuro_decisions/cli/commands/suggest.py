import click

from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.lint.suggest import TrailerDraft, suggest


@click.command("suggest")
@json_option
def command(as_json: bool) -> None:
    """Print trailers to fill in for what is staged.

    The subjects are the definitions that the change alters. The decisions that it may supersede
    follow as comments, so that none is retired unless you say so.

    \b
    Example:
      neuro-decisions suggest
      git commit --edit -m "billing: round the total" -m "$(neuro-decisions suggest)"
    """
    with opened() as facade:
        suggestion = facade.ask(suggest)
    if suggestion is None:
        click.echo("Nothing is staged; `git add` the change first.", err=True)
    if as_json:
        print_json(
            suggestion.to_json() if suggestion else TrailerDraft().to_json() | {"trailers": ""}
        )
    elif suggestion:
        print_text(suggestion.text())
