"""What the commands that give, share and undo verdicts have in common."""

from collections.abc import Mapping, Sequence

import click

from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import print_either, warn
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.text import printable

ids_argument = click.argument("references", metavar="ID...", nargs=-1, required=True)
commit_option = click.option(
    "--commit", is_flag=True, help="Say so in one empty commit, for the whole team."
)


def report_verdicts(
    decisions: Sequence[Decision],
    commit: str | None,
    warnings: Sequence[str],
    *,
    as_json: bool,
    alone: bool,
    fields: Mapping[str, Mapping[str, str | None]] = {},
    lines: Sequence[str] = (),
) -> None:
    """`alone` prints an object, not a list. `fields` adds keys to it, each with a value by id."""
    shapes = [d.to_json() | {key: by[d.id] for key, by in fields.items()} for d in decisions]
    made = [f"Committed as {commit[:7]}."] if commit else []
    text = [*decision_lines(decisions), *map(printable, lines), *made]
    print_either(as_json, shapes[0] if alone else shapes, "\n".join(text))
    for warning in warnings:
        warn(warning)


def about_each(lead: str, said: Mapping[str, str | None]) -> list[str]:
    """A line for each decision of which there is something to say, with its id if need be."""
    several = len(said) > 1
    return [
        f"{lead}{f' for {one}' if several else ''}: {what}" for one, what in said.items() if what
    ]
