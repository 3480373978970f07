import itertools
from collections.abc import Iterator, Sequence
from datetime import datetime

import click

from neuro_decisions.cli.options import since_option
from neuro_decisions.cli.printing.output import json_option, print_either
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.forges.finding import open_forge
from neuro_decisions.model.statements import Record, Revert
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.pulls.recover import Recovery, recover
from neuro_decisions.pulls.recover_findings import Salvage, as_event
from neuro_decisions.pulls.recover_message import summary


def _gist(found: Salvage) -> tuple[str, str, str]:
    """Its kind, what it is about, and its words."""
    said = found.said
    if isinstance(said, Record):
        return "decision", said.id, said.rationale
    if isinstance(said, Revert):
        return "reverts", str(said.commit), found.section.title
    return said.type, said.target, as_event(said, "").text


def _superseded(found: Salvage) -> list[str]:
    return [one.target for one in found.verdicts if one.holder]


def _as_json(found: Salvage) -> dict[str, object]:
    pull = found.request.pull
    return dict(zip(("kind", "id", "text"), _gist(found), strict=True)) | {
        "supersedes": _superseded(found),
        "author": found.author,
        "from": found.source.hash if found.source else "description",
        "decided_in": list(found.anchors),
        "pull": {"number": pull.number, "title": pull.title, "url": pull.url},
        "left_out": found.left_out,
    }


def _lines(findings: Sequence[Salvage]) -> Iterator[str]:
    for request, group in itertools.groupby(findings, lambda found: found.request):
        yield click.style(
            f"{request.name} {shorten(printable(request.pull.title), 100)}", bold=True
        )
        for found in group:
            kind, about, words = _gist(found)
            said = f"{kind.replace('_', ' ')} {shorten(about, 40)} {shorten(words, 200)}".rstrip()
            place = "" if found.source else ", in the description"
            yield printable(f"  {said} ({shorten(found.author, 60)}{place})")
            for target in _superseded(found):
                yield printable(f"    supersedes {shorten(target, 40)}")
            if found.left_out:
                yield printable(f"    {found.left_out}")


def _report(done: Recovery) -> str:
    if done.commit:
        outcome = f"Recovered {summary(done.found)}, in commit {done.commit[:7]}."
    elif done.found:
        outcome = f"History lacks {summary(done.found)}. --commit writes them."
    else:
        outcome = f"Nothing to recover from {counted(done.requests, 'merged pull request')}."
    left_out = ["Left out:", *_lines(done.left_out)] if done.left_out else []
    parts = ("\n".join(_lines(done.found)), "\n".join(left_out), outcome)
    return "\n\n".join(filter(None, parts))


@click.command("recover")
@since_option("Only requests merged since then, as 2026-03-01 or '2 weeks ago'.")
@click.option("--commit", is_flag=True, help="Write them in an empty commit.")
@json_option
def command(since: datetime | None, commit: bool, as_json: bool) -> None:
    """Find the decisions and verdicts that merged pull requests held and history lacks.

    With --commit, each is written with a `Decided-in:` for the commit that merged it. What was
    retracted or reverted stays away. It is safe to repeat.

    \b
    Example:
      neuro-decisions pr recover --since '1 month ago'
      neuro-decisions pr recover --commit
    """
    with open_forge(located()) as forge, opened() as facade:
        done = facade.ask(recover, forge, since, commit=commit)
    value = {
        "requests": done.requests,
        "found": [_as_json(found) for found in done.found],
        "left_out": [_as_json(found) for found in done.left_out],
        "commit": done.commit,
    }
    print_either(as_json, value, _report(done))
