"""Options that choose among decisions."""

import click

from neuro_decisions.model.decision import IN_FORCE, STATUSES


def parse_statuses(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    named = [word.strip().upper() for value in given for word in value.split(",")]
    for word in named:
        if word not in (*STATUSES, "ALL"):
            raise click.BadParameter(f"{word!r} is not one of {', '.join(STATUSES)} or ALL.")
    return STATUSES if "ALL" in named else tuple(named) or IN_FORCE


status_option = click.option(
    "--status",
    "statuses",
    multiple=True,
    callback=parse_statuses,
    metavar="S",
    help=f"{', '.join(STATUSES)} or ALL; repeatable.  [default: ACTIVE and STALE]",
)
limit_option = click.option(
    "--limit", type=click.IntRange(min=0), metavar="N", help="Show at most N."
)
