"""Options that several commands take."""

from collections.abc import Callable, Sequence
from datetime import datetime

import click

from neuro_decisions.model.decision import DRIFTS, IN_FORCE, STATUSES
from neuro_decisions.search.since import read_moment

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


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


def count_option(name: str, default: int, text: str, *, least: int = 0) -> Decorator:
    kind = click.IntRange(min=least)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=text)


def drift_option(text: str) -> Decorator:
    kind = click.Choice(DRIFTS, case_sensitive=False)
    return click.option("--drift", "drifts", type=kind, multiple=True, help=f"{text}; repeatable.")


def _moment(_: click.Context, __: click.Parameter, given: str | None) -> datetime | None:
    try:
        return None if given is None else read_moment(given, datetime.now().astimezone())
    except ValueError:
        raise click.BadParameter(
            f"{given!r} is not a date such as 2026-03-01, yesterday or '2 weeks ago'."
        ) from None


def since_option(text: str) -> Decorator:
    return click.option("--since", metavar="DATE", callback=_moment, help=text)


def choice_option(
    *names: str, of: Sequence[str], default: str, help: str | None = None
) -> Decorator:
    kind = click.Choice(of, case_sensitive=False)
    return click.option(*names, type=kind, default=default, show_default=True, help=help)


hub_option = click.option("--hub", is_flag=True, help="Ask the hub, across its repositories.")
repository_option = click.option(
    "--repository",
    "--repo",
    "repositories",
    multiple=True,
    metavar="OWNER/NAME",
    help="With --hub: only this one, or those such as 'acme/*'; repeatable.",
)


def only_with_hub(hub: bool, **given: object) -> None:
    for name, value in given.items():
        if value and not hub:
            raise click.UsageError(f"--{name} goes with --hub.")
