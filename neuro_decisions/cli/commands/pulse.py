import click

from neuro_decisions.cli.options import count_option
from neuro_decisions.cli.printing.journal_lines import entry_lines
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import json_option, print_either
from neuro_decisions.cli.repository import opened
from neuro_decisions.model.text import counted
from neuro_decisions.review.pulse import Pulse, pulse


def _lines(found: Pulse, days: int) -> list[str]:
    counts = (
        counted(found.active_goals, "active goal"),
        f"{counted(found.recent_decisions, 'decision')} in {counted(days, 'day')}",
        counted(found.pending_actions, "pending action"),
        counted(found.completed_outcomes, "completed outcome"),
    )
    least = [entry for entry in found.least_confident if entry not in found.most_confident]
    sections = (
        ("Active goals", entry_lines(found.goals), found.active_goals),
        ("Pending actions", entry_lines(found.actions), found.pending_actions),
        ("Most confident", entry_lines(found.most_confident), 0),
        ("Least confident", entry_lines(least), 0),
        ("STALE, waiting for `review`", decision_lines(found.stale), found.stale_decisions),
        (
            "PROPOSED, waiting for `approve`",
            decision_lines(found.proposed),
            found.proposed_decisions,
        ),
    )
    lines = [f"Journal: {', '.join(counts)}"]
    for heading, listed, total in sections:
        rest = [f"and {total - len(listed):,} more"] if total > len(listed) else []
        if listed or rest:
            lines += ["", click.style(heading, bold=True), *(f"  {x}" for x in listed + rest)]
    return lines


@click.command("pulse")
@count_option("--limit", 10, "Show at most N in each list.")
@count_option("--days", 7, "A decision is recent for this long.", least=1)
@json_option
def command(limit: int, days: int, as_json: bool) -> None:
    """Show what is open in the journal, and what waits for review.

    Active goals, pending actions, the most and least confident decisions, and the STALE and
    PROPOSED decisions that need a person.

    \b
    Example:
      neuro-decisions pulse --days 30
    """
    with opened() as facade:
        found = facade.ask(pulse, limit=limit, days=days)
    print_either(as_json, found.to_json(), "\n".join(_lines(found, days)))
