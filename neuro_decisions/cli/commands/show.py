import click

from neuro_decisions.cli.options import hub_option
from neuro_decisions.cli.printing.blocks import Row, print_blocks
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.printing.record import guard_row, record, some
from neuro_decisions.cli.repository import opened
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.text import printable
from neuro_decisions.review.card import Card
from neuro_decisions.review.show import show
from neuro_decisions.status.moments import Moment


def _rows(decision: Decision, card: Card, moments: list[Moment], full: bool) -> list[Row]:
    def told(moment: Moment) -> str:
        by = f" ({moment.author})" if moment.author else ""
        return printable(f"{(moment.date or '')[:10]:10}  {moment.text}{by}")

    summary = [row for row in card.rows() if row != ("Status", (decision.status,))]
    said = {"Title", *dict(card.rows())} if decision.path else set()
    return [
        ("Subjects", [", ".join(decision.subjects)]),
        ("Reason", [decision.reason or ""]),
        *summary,
        ("Constraints", decision.constraints),
        guard_row(decision, None) if full else guard_row(decision),
        ("Context", decision.context.split("\n")),
        *((key, [value]) for key, value in decision.details if key not in said),
        ("Links", [f"{link.type} {link.to}" for link in decision.links]),
        ("Files", some([*map(printable, decision.files)], full)),
        ("History", [told(moment) for moment in moments]),
    ]


@click.command("show")
@click.argument("reference", metavar="ID")
@click.option(
    "--full", is_flag=True, help="Every file, commit and hunk, not just the telling ones."
)
@hub_option
@json_option
def command(reference: str, full: bool, hub: bool, as_json: bool) -> None:
    """Show a decision, its status history and the diff that made it stale.

    The diff runs from the code that was decided, or last accepted, to the code at HEAD.

    \b
    Example:
      neuro-decisions show 3fa9
    """
    if hub:
        from neuro_decisions.cli.hub_answers import questions

        shown = questions().show(reference)
    else:
        with opened() as facade:
            shown = facade.ask(show, reference, full=full)
    if as_json:
        print_json(shown.to_json())
    else:
        rows = _rows(shown.decision, shown.card, shown.history, full)
        print_blocks(record(shown.decision, rows, shown.diff, shown.culprits, full=full))
