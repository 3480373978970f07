import os

import click

from neuro_decisions.cli.printing.output import json_option, print_either, warn
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.hub_client import publishing, pulling
from neuro_decisions.hub_client.address import own_name
from neuro_decisions.hub_client.offer import offer
from neuro_decisions.hub_client.session import hub_session
from neuro_decisions.hub_client.wire import repository_name
from neuro_decisions.model.text import counted, printable


def _named(given: str | None) -> str:
    if name := repository_name(given) if given else own_name(located()):
        return name
    raise DecisionsError("origin's address does not name this repository; pass --as OWNER/NAME")


def _told(receipt: publishing.Receipt) -> str:
    name, outcome, head, total, added, changed, removed, _ = receipt
    if outcome == publishing.OUTDATED:
        return f"Nothing was sent: the hub holds {name} at {head[:7]}, which is newer."
    if outcome == publishing.UNCHANGED:
        return f"The hub already holds {name} at {head[:7]}: {counted(total, 'decision')}."
    counts = f"{added:,} added, {changed:,} changed, {removed:,} removed"
    return f"Published {name} at {head[:7]}: {counted(total, 'decision')} ({counts})."


@click.command("publish")
@click.option("--as", "name", metavar="OWNER/NAME", help="[default: from origin's address]")
@click.option("--force", is_flag=True, help="Replace what the hub holds, even if it is newer.")
@json_option
def publish(name: str | None, force: bool, as_json: bool) -> None:
    """Send the hub what a fresh clone of HEAD would have.

    For CI on the default branch, with its whole history. Local verdicts, uncommitted files, the
    journal and code are never sent. A job that is late sends nothing, and exits with 0.

    \b
    Example:
      neuro-decisions hub publish --as acme/billing
    """
    name = _named(name)
    with hub_session(os.curdir, patient=True) as hub:
        with opened() as facade:
            offered = facade._replace(background=False).ask(offer)
        receipt = publishing.publish(hub, located(), name, offered, force=force)
    print_either(as_json, receipt._asdict(), printable(_told(receipt)))
    for conflict in receipt.conflicts:
        warn(conflict)


def _line(one: pulling.Pulled) -> str:
    if one.outcome == pulling.DROPPED:
        return f"{one.repository}: no longer followed, so its copy is gone"
    if one.outcome == pulling.MISSING:
        return f"{one.repository}: not on the hub, or not for this token to read; no copy is kept"
    at = (one.head or "")[:7]
    return f"{one.repository}: {counted(one.total, 'decision')} at {at}, {one.outcome}"


@click.command("pull")
@json_option
def pull(as_json: bool) -> None:
    """Keep the decisions of the repositories in decisions.follow.

    `why` and the agents' hooks then recall them, with no hub at hand. Exits with 1 if the hub
    lacks one of them.

    \b
    Example:
      git config --add decisions.follow acme/platform
      neuro-decisions hub pull
    """
    with opened() as facade:
        report = facade.ask(pulling.pull)
    text = "\n".join(printable(_line(one)) for one in report)
    print_either(as_json, [one._asdict() for one in report], text or "No other is followed.")
    if any(one.outcome == pulling.MISSING for one in report):
        raise SystemExit(1)


@click.command("remove")
@click.argument("repository", required=False, metavar="[OWNER/NAME]")
@click.option("--as", "name", metavar="OWNER/NAME", help="The same, as for publish.")
@json_option
def remove(repository: str | None, name: str | None, as_json: bool) -> None:
    """Drop a repository from the hub: this one, unless another is named.

    It takes a token that may publish it. Publishing again brings all of it back.

    \b
    Example:
      neuro-decisions hub remove acme/legacy
    """
    if repository and name:
        raise click.UsageError("Name the repository once.")
    name = _named(repository or name)
    with hub_session(os.curdir, patient=True) as hub:
        removed = publishing.remove(hub, name)
    said = f"Removed {name} and its {counted(removed, 'decision')}."
    print_either(as_json, {"repository": name, "removed": removed}, said)
