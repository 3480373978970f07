from datetime import datetime

import click

from neuro_decisions.cli.gathering import Gathering
from neuro_decisions.cli.options import drift_option, since_option
from neuro_decisions.cli.printing.output import json_option, print_json, print_text, warn
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.cli.sitting import Sitting
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.review.evidence import explained
from neuro_decisions.review.queue import Wanted, to_review
from neuro_decisions.search.query import newest_first
from neuro_decisions.status import suggestions
from neuro_decisions.status.lookup import load

_SECONDS_TO_COUNT = 0.5  # before the first item


def _shape(decision: Decision, suggestion: Suggestion | None) -> dict[str, object]:
    return decision.to_json() | {"suggestion": suggestion.to_json() if suggestion else None}


def _sit(wanted: Wanted, limit: int | None, commit: bool) -> None:
    with opened() as facade:
        gathering = Gathering(facade.ask(newest_first), wanted, limit)
        gathering.read_on(facade, seconds=_SECONDS_TO_COUNT)
    if not gathering.queue:
        return print_text("Nothing to review.")
    sitting = Sitting(gathering.queue, commit, gathering)
    sitting.step_through(pause=not wanted.drifts)
    return sitting.sum_up()


@click.command("review")
@drift_option("Only those with this drift")
@click.option(
    "--path",
    "paths",
    multiple=True,
    metavar="PATH",
    help="Only those about a file, a folder or a glob; repeatable.",
)
@click.option("--author", metavar="NAME", help="Only those by someone with this in their name.")
@click.option("--mine", is_flag=True, help="Only those that you made, or whose files you changed.")
@since_option("Only those made since 2026-03-01, yesterday or '2 weeks ago'.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the worst N.")
@click.option("--suggested", is_flag=True, help="Go through the verdicts that an agent suggested.")
@click.option("--yes", is_flag=True, help="With --suggested: accept them all, and ask nothing.")
@click.option("--commit", is_flag=True, help="Give each verdict in an empty commit, for the team.")
@json_option
def command(
    drifts: tuple[str, ...],
    paths: tuple[str, ...],
    author: str | None,
    mine: bool,
    since: datetime | None,
    limit: int | None,
    suggested: bool,
    yes: bool,
    commit: bool,
    as_json: bool,
) -> None:
    """Step through the STALE decisions, the worst first.

    Shows each with its own changed lines and the commits that changed them, and asks whether it
    still holds. Starts with direct drift, and asks before going on to the rest. Each answer is
    saved at once, and can be undone. With --json, lists them all and asks nothing.

    \b
    Example:
      neuro-decisions review --mine --path src
      neuro-decisions review --suggested --commit
    """
    if yes and not suggested:
        raise click.UsageError("--yes accepts suggested verdicts; add --suggested.")
    wanted = Wanted(drifts, [located().inside(p) for p in paths], author, since, mine, suggested)

    def listed(
        ws: Workspace, among: list[str] | None
    ) -> tuple[list[Decision], dict[str, Suggestion]]:
        standing = suggestions.suggested(ws)  # first, as an agent may be adding to them
        found = to_review(ws, wanted, among)
        queue = [d for d in found if d.id in standing or not suggested][:limit]
        return explained(ws, queue) if as_json else queue, standing

    if not (as_json or suggested):
        return _sit(wanted, limit, commit)
    with opened() as facade:
        among = None
        if limit and not suggested:
            worst = Gathering(facade.ask(newest_first), wanted, limit)
            worst.read_on(facade, placed=limit)
            among = [decision.id for decision in worst.queue]
        queue, standing = facade.ask(listed, among)
        ids = [decision.id for decision in queue]
        if as_json and yes and queue:
            uids = [standing[one].uid for one in ids]
            for warning in facade.ask(suggestions.accept, ids, commit=commit, uids=uids).warnings:
                warn(warning)
            queue = facade.graded(load, ids)
    if as_json:
        return print_json([_shape(decision, standing.get(decision.id)) for decision in queue])
    if not queue:
        return print_text("No suggested verdict waits.")
    sitting = Sitting(queue, commit)
    if yes:
        sitting.accept([standing[one] for one in ids])
    else:
        sitting.offer_together([standing[one] for one in ids])
    return sitting.sum_up()
