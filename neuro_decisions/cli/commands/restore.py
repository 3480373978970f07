"""`restore`."""

from __future__ import annotations

import click

from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import graded, json_option, opened, print_json, print_text
from neuro_decisions.model.decision import DRIFTS, STALE
from neuro_decisions.model.text import printable


@click.command("restore")
@click.argument("reference", metavar="[ID]", required=False)
@click.option(
    "--drift",
    "drifts",
    type=click.Choice(DRIFTS, case_sensitive=False),
    multiple=True,
    help="In place of ID: every STALE decision with this drift; repeatable.",
)
@click.option("--reason", default="", help="A note on why it still holds.")
@click.option("--commit", is_flag=True, help="Say so in an empty commit, for the whole team.")
@json_option
def command(
    reference: str | None, drifts: tuple[str, ...], reason: str, commit: bool, as_json: bool
) -> None:
    """Say that a decision holds, for the code now at HEAD.

    Clears STALE, and overrules whatever had retired it. The next change to its files makes it
    STALE again. With --drift, the JSON is a list.

    \b
    Example:
      neuro-decisions restore 3fa9
      neuro-decisions restore --drift incidental --commit
    """
    from neuro_decisions.search.query import query
    from neuro_decisions.status.verdicts import restore

    if (reference is None) == (not drifts):
        raise click.UsageError("give either an ID or --drift.")
    with opened() as ws:
        stale = graded(ws, query(ws, statuses=[STALE])) if drifts else []
        ids = [d.id for d in stale if d.stale and d.stale.drift in drifts]
        restored = restore(
            ws, ids if reference is None else [reference], commit=commit, reason=reason
        )
        decisions = graded(ws, [one.decision for one in restored])
        made = [f"Committed as {(ws.repo.head or '')[:7]}."] if commit and restored else []
    if as_json:
        shapes = [
            decision.to_json() | {"overruled": one.overruled}
            for decision, one in zip(decisions, restored, strict=True)
        ]
        print_json(shapes if drifts else shapes[0])
    elif restored:
        said = [f"This overrules: {printable(one.overruled)}" for one in restored if one.overruled]
        print_text("\n".join([*decision_lines(decisions), *said, *made]))
    else:
        print_text(f"No STALE decision has {' or '.join(drifts)} drift.")
